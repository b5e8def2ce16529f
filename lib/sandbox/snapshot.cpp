#include "sandbox/snapshot.hpp"

#include <fcntl.h>
#include <linux/limits.h>
#include <unistd.h>

#include <cstdio>
#include <ctime>

#include "base/error.hpp"
#include "os/random.hpp"
#include "os/temp_folder.hpp"

namespace zero::sandbox {
namespace {

constexpr size_t max_saved_bytes = 256 * MiB;
constexpr size_t max_entries = 10'000;
constexpr int max_depth = 64;

/// A name in an open folder. Nothing here follows a link, since a command may have planted any.
struct Spot {
  int parent;
  std::string name;
  Path path;

  os::Stat status() const {
    os::Stat status{};
    fstatat(parent, name.c_str(), &status, AT_SYMLINK_NOFOLLOW);
    return status;
  }
  os::Fd open(int flags, mode_t mode = 0) const {
    os::Fd file(openat(parent, name.c_str(), flags | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, mode));
    check(file.get());
    return file;
  }
  Spot inner(const os::Fd& folder, const std::string& entry) const {
    return {folder.get(), entry, path / entry};
  }
  void check(long result) const {
    if (result < 0) throw SystemError(concat("cannot guard ", path));
  }
};

bool is_untouched(const SavedEntry& saved, const os::Stat& now) {
  return saved.settled && os::FileId(now) == os::FileId(saved.status) &&
         now.st_ctim.tv_sec == saved.status.st_ctim.tv_sec &&
         now.st_ctim.tv_nsec == saved.status.st_ctim.tv_nsec;
}

bool may_read(const Spot& spot) {
  return faccessat(spot.parent, spot.name.c_str(), R_OK, 0) == 0;
}

std::string content_of(const Spot& spot, const os::Stat& status) {
  if (S_ISLNK(status.st_mode)) {
    std::string target(PATH_MAX, '\0');
    const ssize_t size = readlinkat(spot.parent, spot.name.c_str(), target.data(), target.size());
    spot.check(size);
    return target.substr(0, size);
  }
  if (!S_ISREG(status.st_mode) || !may_read(spot)) return "";
  return os::read_at(spot.open(O_RDONLY), 0, status.st_size, spot.path.native());
}

/// Gives `saved` an entry, absent so far, for each name in the folder that it doesn't know.
void note_new_entries(SavedEntry& saved, const Spot& spot, const os::Fd& folder) {
  if (!may_read(spot)) return;
  const std::vector<os::FolderEntry> entries = os::list_folder(folder, max_entries + 1);
  if (entries.size() > max_entries)
    throw Error(concat("cannot guard ", spot.path, ": it holds too many files"));
  for (const os::FolderEntry& entry : entries) saved.entries.try_emplace(entry.name);
}

void mark_absent(SavedEntry& saved) {
  saved.status = {};
  saved.settled = false;
  saved.folder = os::Fd();
  for (auto& [name, entry] : saved.entries) mark_absent(entry);
}

class Saver {
 public:
  void save(SavedEntry& saved, const Spot& spot, int depth) {
    const os::Stat now = spot.status();
    const bool untouched = is_untouched(saved, now);
    if (S_ISREG(now.st_mode)) bytes_ += now.st_size;
    if (bytes_ > max_saved_bytes || depth > max_depth)
      throw Error(concat("cannot guard ", spot.path, ": it is too large"));
    if (!S_ISDIR(now.st_mode) && !untouched) mark_absent(saved);
    if (!untouched) saved.content = content_of(spot, now);
    saved.status = now;
    saved.settled = now.st_ctim.tv_sec + 2 < started_;
    if (!S_ISDIR(now.st_mode)) return;

    os::Fd folder = spot.open(O_PATH | O_DIRECTORY);
    if (!saved.is_passage && !untouched) note_new_entries(saved, spot, folder);
    for (auto& [name, entry] : saved.entries) save(entry, spot.inner(folder, name), depth + 1);
    if (saved.is_passage) saved.folder = std::move(folder);
  }

 private:
  std::time_t started_ = std::time(nullptr);
  size_t bytes_ = 0;
};

class Restorer {
 public:
  /// With `only_compares`, it fails wherever it would have changed something.
  explicit Restorer(bool only_compares) : only_compares_(only_compares) {}

  /// A failure at one path is reported, and doesn't keep the others from being restored.
  void restore(SavedEntry& saved, const Spot& spot) {
    try {
      saved.is_passage ? restore_passage(saved, spot) : restore_guarded(saved, spot);
    } catch (const std::exception& error) {
      sentences.push_back(concat(spot.path,
                                 " is guarded; the command changed it, and it could NOT be put back (",
                                 error.what(), ")."));
    }
  }

  Strings sentences;

 private:
  void before_change() const {
    if (only_compares_) throw Error("it differs");
  }

  void report(const Spot& spot, std::string_view what_happened) {
    sentences.push_back(concat(spot.path, " is guarded; the command ", what_happened, "."));
  }

  /// The command may have taken our own access to a folder away, to keep us from undoing its work.
  void unlock(const Path& folder, const os::Stat& status, mode_t wanted) const {
    if ((status.st_mode & wanted) == wanted) return;
    before_change();
    chmod(folder.c_str(), (status.st_mode & ALLPERMS) | wanted);
  }

  /// Renamed first, so that it is out of the way even if it is too deep to delete.
  std::string set_aside(const Spot& spot) const {
    before_change();
    os::Stat parent{};
    if (fstat(spot.parent, &parent) == 0) unlock(spot.path.parent_path(), parent, S_IRWXU);
    const std::string aside = ".zero-rejected-" + os::random_hex(12);
    return renameat(spot.parent, spot.name.c_str(), spot.parent, aside.c_str()) == 0 ? aside : spot.name;
  }

  void discard(const Spot& spot) const {
    os::remove_tree(spot.parent, set_aside(spot).c_str());
    if (spot.status().st_mode != 0) throw Error("it cannot be removed");
  }

  void restore_entries(SavedEntry& saved, const Spot& spot, bool may_have_grown) {
    const os::Fd folder = spot.open(O_PATH | O_DIRECTORY);
    if (may_have_grown) note_new_entries(saved, spot, folder);
    for (auto& [name, entry] : saved.entries) restore(entry, spot.inner(folder, name));
  }

  void restore_passage(SavedEntry& saved, const Spot& spot) {
    if (saved.status.st_mode != 0 && !saved.folder) return restore_guarded(saved, spot);
    os::Stat now = spot.status();
    if (saved.folder && os::FileId(now) != os::FileId(os::status_of(saved.folder)) &&
        move_back(saved, spot)) {
      report(spot, "moved it, and it was moved back");
      now = spot.status();
    }
    if (S_ISDIR(now.st_mode)) {
      if (!saved.folder && saved.is_disposable) return;
      unlock(spot.path, now, S_IXUSR);
      return restore_entries(saved, spot, false);
    }
    if (now.st_mode != 0 && (saved.folder || !saved.is_disposable)) {
      discard(spot);
      report(spot, "put a file or link there, which was removed");
    }
    if (saved.folder && !saved.is_disposable) report(spot, "deleted it, and it could NOT be put back");
  }

  /// Returns false if the folder was deleted rather than moved.
  bool move_back(const SavedEntry& saved, const Spot& spot) const {
    const auto whereabouts = [&] {
      return std::filesystem::read_symlink(concat("/proc/self/fd/", saved.folder.get()));
    };
    if (os::status_of(saved.folder).st_nlink == 0) return false;
    const std::string impostor = set_aside(spot);  // which may hold the original, so it is removed last
    if (renameat(AT_FDCWD, whereabouts().c_str(), spot.parent, spot.name.c_str()) != 0) return false;
    if (impostor != spot.name) os::remove_tree(spot.parent, impostor.c_str());
    return true;
  }

  static bool is_unchanged(const SavedEntry& saved, const Spot& spot, const os::Stat& now) {
    if (now.st_mode != saved.status.st_mode) return false;
    if (now.st_mode == 0 || S_ISDIR(now.st_mode) || is_untouched(saved, now)) return true;
    // A second name would let a later command change it unnoticed.
    return now.st_nlink <= saved.status.st_nlink && now.st_size == saved.status.st_size &&
           content_of(spot, now) == saved.content;
  }

  void restore_guarded(SavedEntry& saved, const Spot& spot) {
    const os::Stat now = spot.status();
    if (is_unchanged(saved, spot, now) && !is_flooded(saved, spot, now)) {
      if (S_ISDIR(now.st_mode)) restore_entries(saved, spot, !is_untouched(saved, now));
      return;
    }
    discard(spot);
    recreate(saved, spot);
    report(spot,
           saved.status.st_mode == 0 ? "made it, and it was removed" : "changed it, and it was put back");
  }

  /// Whether a folder has gained so many entries that it is simpler to make it anew.
  static bool is_flooded(const SavedEntry& saved, const Spot& spot, const os::Stat& now) {
    constexpr size_t most_reported = 20;
    const size_t limit = saved.entries.size() + most_reported;
    return S_ISDIR(now.st_mode) && !is_untouched(saved, now) && may_read(spot) &&
           os::list_folder(spot.open(O_PATH | O_DIRECTORY), limit).size() == limit;
  }

  static void recreate(const SavedEntry& saved, const Spot& spot) {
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

  bool only_compares_;
};

Strings restore_roots(std::map<Path, SavedEntry>& roots, bool only_compares) {
  Restorer restorer(only_compares);
  for (auto& [path, saved] : roots) restorer.restore(saved, {AT_FDCWD, path, path});
  return std::move(restorer.sentences);
}

void watch(std::map<Path, SavedEntry>& roots, const Places& places, const Path& path, bool is_disposable) {
  Path root = path;
  while (!places.contains(root) && root.has_relative_path()) root = root.parent_path();
  SavedEntry* entry = &roots[root];
  entry->is_passage = true;
  for (const Path& name : path.lexically_relative(root)) {
    if (!entry->is_passage) return;  // it lies in a folder that is guarded whole
    entry->is_disposable &= is_disposable;
    const auto [inner, is_new] = entry->entries.try_emplace(name);
    entry = &inner->second;
    entry->is_passage |= is_new;
  }
  *entry = SavedEntry();
}

}  // namespace

Snapshot::Snapshot(const Layout& layout) {
  for (const Path& path : layout.guarded) watch(roots_, layout.places, path, false);
  for (const Path& path : layout.nested_guarded) watch(roots_, layout.places, path, true);
}

void Snapshot::save() {
  Saver saver;
  for (auto& [path, saved] : roots_) saver.save(saved, {AT_FDCWD, path, path}, 0);
}

Strings Snapshot::restore() {
  return restore_roots(roots_, false);
}

bool Snapshot::differs() {
  return !restore_roots(roots_, true).empty();
}

}  // namespace zero::sandbox
