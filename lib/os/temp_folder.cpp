#include "os/temp_folder.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>

#include "base/error.hpp"
#include "base/text.hpp"
#include "os/clock.hpp"
#include "os/file.hpp"
#include "os/random.hpp"

namespace zero::os {
namespace {

constexpr size_t max_siblings_seen = 2000;
constexpr size_t name_digits = 6;

Fd open_folder(int base, const char* name) {
  return Fd(openat(base, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
}

}  // namespace

void remove_tree(int base, const char* name, int levels) {
  if (unlinkat(base, name, 0) == 0 || levels == 0) return;
  std::ignore = fchmodat(base, name, S_IRWXU, AT_SYMLINK_NOFOLLOW);
  if (const Fd folder = open_folder(base, name)) {
    for (const FolderEntry& entry : list_folder(folder, SIZE_MAX)) {
      remove_tree(folder.get(), entry.name.c_str(), levels - 1);
    }
  }
  unlinkat(base, name, AT_REMOVEDIR);
}

TempFolder::TempFolder(const Environment& environment) : parent_(environment.get("TMPDIR")) {
  if (!parent_.is_absolute()) parent_ = "/tmp";
}

TempFolder::~TempFolder() {
  if (!exists()) return;
  try {
    remove_tree(AT_FDCWD, path_.c_str());
  } catch (const Error&) {
    // The next run removes what is left.
  }
  if (!group_.empty()) rmdir(group_.c_str());  // which fails while another run uses it
}

const Path& TempFolder::path() {
  if (exists()) return path_;
  const Path group = parent_ / concat("zero-", geteuid());
  // Another run may remove the group at any moment. It is held open, so that nobody can swap in one of
  // theirs.
  while (!lock_) {
    const bool is_there = mkdir(group.c_str(), S_IRWXU) == 0 || errno == EEXIST;
    Fd base = open_folder(AT_FDCWD, group.c_str());
    if (is_there && !base && errno == ENOENT) continue;
    const bool is_ours =
        base && status_of(base).st_uid == geteuid() && (status_of(base).st_mode & ACCESSPERMS) == S_IRWXU;
    if (!is_ours) base = Fd(open(parent_.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
    const std::string name = concat(prefix, random_hex(name_digits));
    if (!base || mkdirat(base.get(), name.c_str(), S_IRWXU) != 0) {
      if (base && (errno == EEXIST || (is_ours && errno == ENOENT))) continue;
      throw SystemError(concat("cannot make a temporary folder in ", parent_));
    }
    path_ = std::filesystem::canonical((is_ours ? group : parent_) / name);
    if (is_ours) group_ = path_.parent_path();
    lock_ = open_folder(base.get(), name.c_str());
    if (!lock_) throw SystemError(concat("cannot open ", path_));
  }
  flock(lock_.get(), LOCK_EX | LOCK_NB);
  remove_abandoned_siblings();
  return path_;
}

void TempFolder::remove_abandoned_siblings() const {
  // A younger folder may belong to a run that has made it and not yet locked it.
  const std::time_t old_enough = std::chrono::system_clock::to_time_t(now() - 1min);
  const Fd parent = open_folder(AT_FDCWD, path_.parent_path().c_str());
  if (!parent) return;
  for (const FolderEntry& entry : list_folder(parent, max_siblings_seen)) {
    if (!entry.name.starts_with(prefix) || entry.name.size() != path_.filename().native().size()) continue;
    const Fd folder = open_folder(parent.get(), entry.name.c_str());
    if (!folder) continue;
    const Stat status = status_of(folder);
    if (status.st_uid == geteuid() && status.st_mtime < old_enough &&
        flock(folder.get(), LOCK_EX | LOCK_NB) == 0) {
      remove_tree(parent.get(), entry.name.c_str());
    }
  }
}

}  // namespace zero::os
