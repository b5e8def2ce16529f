#include "sandbox/carving.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

#include "os/file.hpp"
#include "sandbox/closed_proc.hpp"
#include "workspace/secret_names.hpp"

namespace zero::sandbox {
namespace {

constexpr size_t max_entries_in_carved_directory = 100'000;

os::Fd open_entry(int directory, const Path& name) {
  return os::Fd(openat(directory, name.c_str(), O_PATH | O_NOFOLLOW | O_CLOEXEC));
}

/// A directory that can't be listed still has the entries that lead to `hidden`.
std::set<std::string> names_in(const Path& path, const os::Fd& directory, const std::vector<Path>& hidden) {
  std::set<std::string> names;
  for (const Path& secret : hidden) names.insert(*secret.lexically_relative(path).begin());
  if (faccessat(directory.get(), ".", R_OK, 0) != 0) return names;
  for (const os::DirectoryEntry& entry : os::list_directory(directory, max_entries_in_carved_directory)) {
    if (entry.type != os::EntryType::link) names.insert(entry.name);
  }
  return names;
}

PathTreatments places_for_landlock(const Layout& layout, const workspace::HiddenPaths& hidden) {
  PathTreatments places = layout.places;
  places.emplace("/", Treatment::readable);
  places["/dev"] = Treatment::hidden;
  for (const char* directory : {"/dev/shm", "/proc", "/sys"}) places.emplace(directory, Treatment::readable);
  for (const char* device : harmless_devices) places[device] = Treatment::writable;
  for (const char* terminal_maker : {"/dev/ptmx", "/dev/pts/ptmx"})
    places[terminal_maker] = Treatment::writable;
  if (!layout.other_runs.empty()) places.emplace(layout.other_runs, Treatment::hidden);
  places.emplace(layout.shared, Treatment::readable);
  if (!layout.sees_host) {
    places.emplace("/tmp", Treatment::hidden);
    close_proc(places);
  }

  std::vector<Path> secrets(hidden.closed.begin(), hidden.closed.end());
  for (const auto& [path, stand_in] : hidden.stand_ins) secrets.push_back(path);
  std::vector<Path> in_writable;
  for (const Path& secret : secrets) {
    if (places.contains(secret) && places.at(secret) != Treatment::readable) continue;
    if (places.is_writable(secret.parent_path())) {
      in_writable.push_back(secret);
    } else if (os::open_without_links(secret)) {
      places[secret] = Treatment::hidden;
    }
  }
  for (const Path& secret : in_writable) {
    // Nothing need be made in the user's ~/.ssh or ~/.aws, so those are carved wherever they lie.
    const bool is_users_key =
        !layout.home.empty() && places.is_writable(layout.home) && is_within(secret, layout.home) &&
        workspace::is_in_credential_directory(secret.parent_path().lexically_relative(layout.home).native());
    if (is_users_key || !places.beneath(secret.parent_path(), Treatment::hidden).empty())
      places[secret] = Treatment::hidden;
  }
  return places;
}

}  // namespace

Carving::Carving(const Layout& layout, const workspace::HiddenPaths& hidden)
    : Carving(places_for_landlock(layout, hidden)) {}

Carving::Carving(PathTreatments places, const os::Fd* root) : places_(std::move(places)), root_(root) {
  for (const auto& [path, treatment] : places_) {
    os::Stat status{};
    if (treatment == Treatment::hidden && lstat(path.c_str(), &status) == 0) secret_ids_.emplace(status);
  }
}

const Ruleset& Carving::ruleset() {
  if (ruleset_ && !is_stale()) return *ruleset_;
  ruleset_.emplace();
  carved_.clear();
  for (const auto& [path, treatment] : places_) {
    if (treatment == Treatment::hidden) continue;
    if (const os::Fd file = open_place(path)) grant_around_hidden(path, file, treatment);
  }
  return *ruleset_;
}

os::Fd Carving::open_place(const Path& path) const {
  return root_ ? os::open_without_links(concat(".", path), root_->get()) : os::open_without_links(path);
}

void Carving::grant_around_hidden(const Path& path, const os::Fd& file, Treatment treatment) {
  const os::Stat status = os::status_of(file);
  // A rule belongs to the file and not to its name, so one for a hard link would open the secret itself.
  if (secret_ids_.contains(os::FileId(status)) || S_ISBLK(status.st_mode)) return;
  const std::vector<Path> hidden = places_.beneath(path, Treatment::hidden);
  if (hidden.empty() || !S_ISDIR(status.st_mode)) return ruleset_->grant(file, treatment);

  carved_[path] = status.st_mtim;
  for (const std::string& name : names_in(path, file, hidden)) {
    const Path inner = path / name;
    if (places_.contains(inner)) continue;
    if (const os::Fd entry = open_entry(file.get(), name)) grant_around_hidden(inner, entry, treatment);
  }
}

bool Carving::is_stale() const {
  return std::ranges::any_of(carved_, [this](const auto& directory) {
    const auto& [path, changed] = directory;
    os::Stat status{};
    fstat(open_place(path).get(), &status);
    return status.st_mtim.tv_sec != changed.tv_sec || status.st_mtim.tv_nsec != changed.tv_nsec;
  });
}

std::vector<Path> Carving::carved_roots() const {
  std::vector<Path> roots;
  for (const auto& [path, treatment] : places_) {
    if (treatment == Treatment::writable && !places_.beneath(path, Treatment::hidden).empty())
      roots.push_back(path);
  }
  return roots;
}

}  // namespace zero::sandbox
