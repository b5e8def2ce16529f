#include "sandbox/snapshot.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>
#include <ctime>

#include "base/encoding.hpp"
#include "base/error.hpp"
#include "os/fd.hpp"
#include "os/temp_directory.hpp"
#include "workspace/git_index.hpp"
#include "workspace/git_objects.hpp"
#include "workspace/git_policy.hpp"
#include "workspace/resolve.hpp"

namespace zero::sandbox {
namespace {

constexpr size_t max_saved_bytes = 256 * MiB;
constexpr size_t max_entries = 10'000;
constexpr int max_depth = 64;
/// Each guarded path may keep a descriptor open, and commands inherit the limit, so it is raised only at
/// need.
constexpr size_t most_held_by_default = 200;

bool is_untouched(const SavedEntry& saved, const os::Stat& now) {
  return saved.settled && os::FileId(now) == os::FileId(saved.status) &&
         now.st_ctim.tv_sec == saved.status.st_ctim.tv_sec &&
         now.st_ctim.tv_nsec == saved.status.st_ctim.tv_nsec;
}

/// Gives `saved` an entry, absent so far, for each name in the directory that it doesn't know.
void note_new_entries(SavedEntry& saved, const OpenEntry& spot, const os::Fd& directory) {
  if (!spot.may_read()) return;
  const std::vector<os::DirectoryEntry> entries = os::list_directory(directory, max_entries + 1);
  if (entries.size() > max_entries)
    throw Error(concat("cannot guard ", spot.path, ": it holds too many files"));
  for (const os::DirectoryEntry& entry : entries) saved.entries.try_emplace(entry.name);
}

void mark_absent(SavedEntry& saved) {
  saved.status = {};
  saved.content.clear();
  saved.settled = false;
  saved.held = os::Fd();
  for (auto& [name, entry] : saved.entries) mark_absent(entry);
}

class Saver {
 public:
  void save(SavedEntry& saved, const OpenEntry& spot, int depth) {
    const os::Stat now = spot.status();
    const bool untouched = is_untouched(saved, now);
    if (S_ISREG(now.st_mode)) bytes_ += now.st_size;
    if (bytes_ > max_saved_bytes || depth > max_depth)
      throw Error(concat("cannot guard ", spot.path, ": it is too large"));
    if (!S_ISDIR(now.st_mode) && !untouched) mark_absent(saved);
    if (!untouched) saved.content = spot.content(now);
    saved.status = now;
    saved.settled = now.st_ctim.tv_sec + 2 < started_;
    if (saved.is_sealed && now.st_mode != 0) saved.held = S_ISLNK(now.st_mode) ? os::Fd() : spot.open(O_PATH);
    if (!S_ISDIR(now.st_mode)) return;

    os::Fd directory = spot.open(O_PATH | O_DIRECTORY);
    if (!saved.is_passage && !untouched) note_new_entries(saved, spot, directory);
    for (auto& [name, entry] : saved.entries) save(entry, spot.inner(directory, name), depth + 1);
    if (saved.is_passage) saved.held = std::move(directory);
  }

 private:
  std::time_t started_ = std::time(nullptr);
  size_t bytes_ = 0;
};

/// Whether a checkout, a merge or the like has made `now` of the file, which held `before`.
bool is_as_git_has_it(const Path& path, const std::optional<std::string>& now, const std::string& before) {
  const std::optional<Path> checkout = workspace::checkout_top(path.parent_path());
  if (!checkout) return false;
  const std::string relative = path.lexically_relative(*checkout);
  bool is_tracked = false;
  bool matches = false;
  workspace::visit_git_index(*checkout, [&](const workspace::IndexEntry& entry) {
    if (entry.path != relative) return;
    is_tracked = true;
    matches |= entry.stage != 0 ||
               (now && to_hex(entry.object) == workspace::git_object_id(*now, entry.object.size()));
  });
  if (now || is_tracked) return matches;
  os::TempDirectory scratch{os::Environment()};
  const workspace::GitObjects git(*checkout, scratch.path());
  git.read({git.id_of(before)}, [&](std::string_view) { matches = true; });
  return matches;
}

class Restorer {
 public:
  Restorer(const PathTreatments& places, Displacer& displacer) : places_(places), displacer_(displacer) {}

  void restore(SavedEntry& saved, const OpenEntry& spot) {
    displacer_.attempt(
        spot.path, [&] { saved.is_passage ? restore_passage(saved, spot) : restore_guarded(saved, spot); });
  }

 private:
  void restore_entries(SavedEntry& saved, const OpenEntry& spot, bool may_have_grown) {
    const os::Fd directory = spot.open(O_PATH | O_DIRECTORY);
    if (may_have_grown) note_new_entries(saved, spot, directory);
    for (auto& [name, entry] : saved.entries) restore(entry, spot.inner(directory, name));
  }

  void restore_passage(SavedEntry& saved, const OpenEntry& spot) {
    if (saved.status.st_mode != 0 && !saved.held) return restore_guarded(saved, spot);
    os::Stat now = spot.status();
    if (saved.held && os::FileId(now) != os::FileId(os::status_of(saved.held)) && move_back(saved, spot))
      now = spot.status();
    if (S_ISDIR(now.st_mode)) {
      if (!saved.held && saved.is_disposable) return;
      displacer_.unlock(spot.path, now, S_IXUSR);
      return restore_entries(saved, spot, false);
    }
    if (now.st_mode != 0 && (saved.held || !saved.is_disposable))
      displacer_.report(spot.path, "had become a file or a link, which was removed",
                        displacer_.displace(spot));
    if (saved.held && !saved.is_disposable)
      displacer_.report(spot.path, "was deleted, and could NOT be put back");
  }

  /// Returns false if the directory was deleted rather than moved.
  bool move_back(const SavedEntry& saved, const OpenEntry& spot) const {
    if (os::status_of(saved.held).st_nlink == 0) return false;
    const std::string impostor =
        displacer_.set_aside(spot);  // which may hold the original, so it is moved last
    const Path whereabouts = std::filesystem::read_symlink(concat("/proc/self/fd/", saved.held.get()));
    const bool is_back = renameat(AT_FDCWD, whereabouts.c_str(), spot.parent, spot.name.c_str()) == 0;
    const Path copy = displacer_.keep(spot, impostor);
    const bool is_kept = OpenEntry{AT_FDCWD, copy}.status().st_mode != 0;
    displacer_.report(spot.path,
                      concat(is_back ? "was moved back from " : "could NOT be moved back from ", whereabouts,
                             is_kept ? concat("; what had taken its place is kept in ", copy) : ""));
    return is_back;
  }

  static bool is_unchanged(const SavedEntry& saved, const OpenEntry& spot, const os::Stat& now) {
    if (now.st_mode != saved.status.st_mode) return false;
    if (now.st_mode == 0 || S_ISDIR(now.st_mode) || is_untouched(saved, now)) return true;
    // A second name would let a later command change it unnoticed.
    return now.st_nlink <= saved.status.st_nlink && now.st_size == saved.status.st_size &&
           spot.content(now) == saved.content;
  }

  static bool was_out_of_reach(const SavedEntry& saved, const os::Stat& now) {
    return saved.is_sealed && saved.held && os::FileId(now) == os::FileId(os::status_of(saved.held)) &&
           (S_ISDIR(now.st_mode) || now.st_nlink == 1);
  }

  void restore_guarded(SavedEntry& saved, const OpenEntry& spot) {
    const os::Stat now = spot.status();
    if (was_out_of_reach(saved, now)) return;
    if (is_unchanged(saved, spot, now) && !is_flooded(saved, spot, now)) {
      if (S_ISDIR(now.st_mode)) restore_entries(saved, spot, !is_untouched(saved, now));
      return;
    }
    const bool was_plain = saved.status.st_mode == 0 || S_ISREG(saved.status.st_mode);
    const bool is_plain = S_ISREG(now.st_mode) && now.st_nlink == 1 &&
                          static_cast<size_t>(now.st_size) < max_saved_bytes && spot.may_read();
    if (saved.rule == SavedEntry::Rule::by_git && was_plain && (is_plain || now.st_mode == 0) &&
        is_as_git_has_it(spot.path, is_plain ? std::optional(spot.content(now)) : std::nullopt,
                         saved.content)) {
      return;
    }
    if (saved.rule == SavedEntry::Rule::harmless_settings && was_plain && is_plain)
      return restore_settings(saved, spot, now);
    const Path copy = displacer_.displace(spot);
    recreate(saved, spot);
    displacer_.report(spot.path, saved.status.st_mode == 0 ? "was removed" : "was put back", copy);
  }

  void restore_settings(const SavedEntry& saved, const OpenEntry& spot, const os::Stat& now) const {
    const workspace::GitConfigChange change = workspace::judge_git_config(
        saved.content, spot.content(now),
        workspace::worktrees_for(spot.path.parent_path(),
                                 std::bind_front(&PathTreatments::is_writable, &places_)));
    if (change.risky.empty()) return;
    const Path copy = displacer_.displace(spot);
    if (saved.status.st_mode != 0 || !change.harmless_text.empty())
      recreate({.status = saved.status.st_mode != 0 ? saved.status : now, .content = change.harmless_text},
               spot);
    displacer_.report(spot.path, concat("was put back as to ", join(change.risky, ", ")), copy);
  }

  /// Whether a directory has gained so many entries that it is simpler to make it anew.
  static bool is_flooded(const SavedEntry& saved, const OpenEntry& spot, const os::Stat& now) {
    constexpr size_t most_reported = 20;
    const size_t limit = saved.entries.size() + most_reported;
    return S_ISDIR(now.st_mode) && !is_untouched(saved, now) && spot.may_read() &&
           os::list_directory(spot.open(O_PATH | O_DIRECTORY), limit).size() == limit;
  }

  static void recreate(const SavedEntry& saved, const OpenEntry& spot) {
    const mode_t mode = saved.status.st_mode;
    if (S_ISLNK(mode)) return spot.check(symlinkat(saved.content.c_str(), spot.parent, spot.name.c_str()));
    if (!S_ISDIR(mode) && !S_ISREG(mode)) return;
    if (S_ISDIR(mode)) spot.check(mkdirat(spot.parent, spot.name.c_str(), S_IRWXU));
    const os::Fd file = spot.open(S_ISDIR(mode) ? O_RDONLY : O_WRONLY | O_CREAT | O_EXCL, S_IRUSR | S_IWUSR);
    if (S_ISREG(mode)) os::write_all(file.get(), saved.content, spot.path.native());
    for (const auto& [name, entry] : saved.entries) recreate(entry, spot.inner(file, name));
    std::ignore = fchown(file.get(), saved.status.st_uid, saved.status.st_gid);
    spot.check(fchmod(file.get(), mode & ALLPERMS));
  }

  const PathTreatments& places_;
  Displacer& displacer_;
};

/// Gives the new entry, or null if it lies in a directory that is guarded whole.
SavedEntry* watch(std::map<Path, SavedEntry>& roots, const PathTreatments& places, const Path& path,
                  bool is_disposable) {
  Path root = path;
  while (!places.contains(root) && root.has_relative_path()) root = root.parent_path();
  SavedEntry* entry = &roots[root];
  entry->is_passage = true;
  for (const Path& name : path.lexically_relative(root)) {
    if (!entry->is_passage) return nullptr;
    entry->is_disposable &= is_disposable;
    const auto [inner, is_new] = entry->entries.try_emplace(name);
    entry = &inner->second;
    entry->is_passage |= is_new;
  }
  return &(*entry = SavedEntry());
}

}  // namespace

GuardedSnapshot::GuardedSnapshot(const workspace::Guarded& guarded, const PathTreatments& places,
                                 const std::set<Path>& lasting, const std::set<Path>& sealed)
    : places_(places) {
  std::set<Path> paths = lasting;
  for (const std::set<Path>* more : {&guarded.paths, &guarded.nested_paths})
    paths.merge(writable_among(*more, places));
  if (paths.size() > most_held_by_default) os::raise_open_file_limit();
  for (const Path& path : paths) {
    SavedEntry* entry = watch(roots_, places, path, !lasting.contains(path));
    if (!entry) continue;
    entry->is_sealed = sealed.contains(path);
    if (guarded.git_configs.contains(path)) entry->rule = SavedEntry::Rule::harmless_settings;
    if (guarded.server_lists.contains(path)) entry->rule = SavedEntry::Rule::by_git;
  }
}

void GuardedSnapshot::save() {
  Saver saver;
  for (auto& [path, saved] : roots_) saver.save(saved, {AT_FDCWD, path, path}, 0);
}

void GuardedSnapshot::restore(Displacer& displacer) {
  Restorer restorer(places_, displacer);
  for (auto& [path, saved] : roots_) restorer.restore(saved, {AT_FDCWD, path, path});
}

}  // namespace zero::sandbox
