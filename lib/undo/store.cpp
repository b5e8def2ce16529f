#include "undo/store.hpp"

#include <fcntl.h>
#include <unistd.h>
#include <algorithm>
#include <cerrno>
#include "base/encoding.hpp"
#include "os/atomic_file.hpp"
#include "os/temp_directory.hpp"
#include "session/store.hpp"
#include "undo/disk.hpp"
#include "undo/manifest_file.hpp"
#include "undo/scan.hpp"
#include "undo/tracked.hpp"

namespace zero::undo {
namespace {

constexpr size_t store_name_size = 16;
constexpr std::string_view untidy_name = "untidy";
constexpr Duration longest_disuse = 30 * 24h;

std::optional<os::Stat> status_at(const Path& path) {
  os::Stat status{};
  return stat(path.c_str(), &status) == 0 ? std::optional(status) : std::nullopt;
}

bool has_vanished(const Path& path) {
  return !status_at(path) && (errno == ENOENT || errno == ENOTDIR);
}

std::vector<Path> checkouts_in(const TreeManifest& manifest) {
  constexpr size_t most_checkouts = 100;
  std::vector<Path> checkouts;
  for (uint32_t i = 0; i < manifest.entries.size() && checkouts.size() < most_checkouts; ++i) {
    if (manifest.entries[i].ignored && manifest.name_of(i) == std::string_view(".git"))
      checkouts.push_back(manifest.path_of(manifest.entries[i].parent));
  }
  return checkouts;
}

}  // namespace

RootStore::RootStore(Path shared, std::string name)
    : shared_(std::move(shared)),
      name_(std::move(name)),
      directory_(shared_ / name_),
      manifest_(directory_ / "manifest"),
      pins_(directory_ / "pins") {}

std::string RootStore::name_for(const Path& root, std::string_view session) {
  return sha256_hex(concat(session, root)).substr(0, store_name_size);
}

bool RootStore::is_name(std::string_view name) {
  return name.size() == store_name_size && name.find_first_not_of("0123456789abcdef") == npos;
}

Strings RootStore::untidy_names(const Path& shared) {
  Strings names;
  os::visit_directory(shared / untidy_name, [&](std::string_view name, os::EntryType) {
    if (is_name(name)) names.emplace_back(name);
  });
  return names;
}

std::optional<TreeManifest> RootStore::pinned_by(const std::string& session) const {
  return read_manifest(pins_ / session);
}

void RootStore::unpin(const std::string& session) const {
  const std::optional<os::Stat> pinned = status_at(pins_ / session);
  if (!pinned) return;
  const std::optional<os::Stat> latest = status_at(manifest_);
  unlink((pins_ / session).c_str());
  if (!latest || os::FileId(*latest) != os::FileId(*pinned)) mark_untidy();
}

/// A lock file can't be removed safely, so the locks lie outside the stores, and there are at most 256.
std::optional<os::Lock> RootStore::lock(os::Deadline deadline) const {
  return os::Lock::try_take(shared_ / "locks" / concat(name_.substr(0, 2), ".lock"), deadline);
}

std::optional<std::vector<Path>> RootStore::pin_present_state(workspace::Workspace& workspace,
                                                              const mask::Masker& masker, const Path& root,
                                                              const Path& snapshot_directory) const {
  std::optional<TreeManifest> manifest = read_manifest(manifest_);
  if (!manifest || manifest->root != root) manifest.emplace(root);
  const os::Time started = os::now();
  if (!scan(*manifest, shared_.parent_path(), started)) return std::nullopt;
  manifest->drop_gone();
  consult_git_index(*manifest, snapshot_directory, started);
  if (manifest->modified) {
    mark_untidy();
    os::make_private_directory(directory_ / "copies");
    if (!has_room(directory_, stored_size(*manifest)))
      throw SystemError(concat("cannot write ", manifest_), ENOSPC);
  }
  copies().complete(*manifest, workspace, masker, started, [this] { mark_untidy(); });
  if (manifest->modified) save(*manifest);
  pin(snapshot_directory.parent_path().filename());
  return checkouts_in(*manifest);
}

void RootStore::save(const TreeManifest& manifest) const {
  mark_untidy();
  os::AtomicFile file(os::Fd(open(directory_.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC)),
                      manifest_.filename(), "", S_IRUSR | S_IWUSR);
  write_manifest(manifest, [&](std::string_view bytes) { file.append(bytes); });
  file.commit();
}

void RootStore::pin(const std::string& session) const {
  os::make_private_directory(pins_);
  unpin(session);
  const Path pinned = pins_ / session;
  if (link(manifest_.c_str(), pinned.c_str()) == 0) return os::sync_directory(AT_FDCWD, pins_);
  // Some file systems have no hard links.
  os::write_private_file(pinned, os::read_small_file(manifest_, GiB).value_or(""));
}

bool RootStore::is_untidy() const {
  return status_at(shared_ / untidy_name / name_).has_value();
}

/// This must not fail on a full disk, where tidying is needed most. The hourly collection works without the
/// mark.
void RootStore::mark_untidy() const {
  mkdir((shared_ / untidy_name).c_str(), S_IRWXU);
  const os::Fd mark(
      open((shared_ / untidy_name / name_).c_str(), O_RDONLY | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR));
}

std::vector<Path> RootStore::live_pins() const {
  const session::Store sessions(shared_.parent_path());
  std::vector<Path> pins;
  for (const os::DirectoryEntry& pin : os::list_directory(pins_)) {
    if (has_vanished(sessions.directory_of(pin.name) / "snapshot")) {
      unlink((pins_ / pin.name).c_str());
    } else {
      pins.push_back(pins_ / pin.name);
    }
  }
  return pins;
}

/// Each run changes the time of the directory of pins.
bool RootStore::is_abandoned() const {
  const std::optional<ManifestSummary> latest = read_manifest_summary(manifest_);
  const std::optional<os::Stat> used = status_at(pins_);
  return !latest || !used || name_ != name_for(latest->root) || has_vanished(latest->root) ||
         std::chrono::system_clock::from_time_t(used->st_mtime) < os::now() - longest_disuse;
}

void RootStore::tidy() const {
  std::vector<Path> manifests = live_pins();
  if (manifests.empty() && is_abandoned()) {
    mark_untidy();
    unlink(manifest_.c_str());
    os::remove_tree(AT_FDCWD, directory_.c_str());
  }
  manifests.insert(manifests.begin(), manifest_);
  std::vector<uint64_t> garbage = copies().numbers();
  for (const Path& manifest : manifests) {
    if (garbage.empty()) break;
    if (const std::optional<ManifestSummary> needs = read_manifest_summary(manifest))
      std::erase_if(garbage, [&](uint64_t copy) { return std::ranges::binary_search(needs->copies, copy); });
  }
  for (const uint64_t copy : garbage) copies().remove(copy);
  for (const os::DirectoryEntry& entry : os::list_directory(directory_)) {
    if (entry.name.starts_with(os::AtomicFile::staged_prefix)) unlink((directory_ / entry.name).c_str());
  }
  unlink((shared_ / untidy_name / name_).c_str());
}

}  // namespace zero::undo
