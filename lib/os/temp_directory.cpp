#include "os/temp_directory.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <utility>

#include "base/error.hpp"
#include "base/text.hpp"
#include "os/file.hpp"
#include "os/random.hpp"
#include "os/temp_places.hpp"

namespace zero::os {
namespace {

constexpr size_t max_siblings_seen = 2000;

Fd open_directory(int base, const char* name) {
  return Fd(openat(base, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
}

bool is_private(const Fd& directory) {
  return directory && status_of(directory).st_uid == geteuid() &&
         (status_of(directory).st_mode & ACCESSPERMS) == S_IRWXU;
}

/// Removes the temp directories in `parent` whose lock nobody holds, which are those of killed runs.
void remove_abandoned(const Fd& parent) {
  if (!parent) return;
  for (const DirectoryEntry& entry : list_directory(parent, max_siblings_seen)) {
    if (!is_run_directory_name(entry.name)) continue;
    const Fd directory = open_directory(parent.get(), entry.name.c_str());
    if (directory && status_of(directory).st_uid == geteuid() &&
        flock(directory.get(), LOCK_EX | LOCK_NB) == 0)
      remove_tree(parent.get(), entry.name.c_str());
  }
}

/// Locks a directory that we have just made. The result is empty if another run took it for an abandoned one
/// first, and so removes it.
Fd claim_directory(const Fd& base, const std::string& name) {
  Fd directory = open_directory(base.get(), name.c_str());
  if (!directory && errno != ENOENT) throw SystemError("cannot open the temporary directory " + name);
  if (!directory || (flock(directory.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)) return {};
  return faccessat(base.get(), name.c_str(), F_OK, 0) == 0 ? std::move(directory) : Fd();
}

}  // namespace

void remove_tree(int base, const char* name, int levels) {
  if (unlinkat(base, name, 0) == 0 || levels == 0) return;
  std::ignore = fchmodat(base, name, S_IRWXU, AT_SYMLINK_NOFOLLOW);
  if (const Fd opened = open_directory(base, name)) {
    for (const DirectoryEntry& entry : list_directory(opened, SIZE_MAX)) {
      remove_tree(opened.get(), entry.name.c_str(), levels - 1);
    }
  }
  unlinkat(base, name, AT_REMOVEDIR);
}

Path lasting_directory(const char* name) {
  const Path group = group_in("/var/tmp");
  const std::string failure = concat("cannot make ", group / name);
  // Another run may remove the group while it is empty.
  while (true) {
    if (mkdir(group.c_str(), S_IRWXU) != 0 && errno != EEXIST) throw SystemError(failure);
    const Fd base = open_directory(AT_FDCWD, group.c_str());
    if (!base && errno == ENOENT) continue;
    if (!is_private(base)) throw SystemError(failure, EACCES);
    if (mkdirat(base.get(), name, S_IRWXU) == 0 || errno == EEXIST) return group / name;
    if (errno != ENOENT) throw SystemError(failure);
  }
}

TempDirectory::TempDirectory(const Environment& environment) : parent_(environment.get("TMPDIR")) {
  if (!parent_.is_absolute()) parent_ = "/tmp";
  const Path group = group_in(parent_);
  const Fd directory = open_directory(AT_FDCWD, group.c_str());
  try {
    if (is_private(directory)) {
      remove_abandoned(directory);
      rmdir(group.c_str());  // which fails while another run uses it
    } else if (access(group.c_str(), F_OK) == 0) {
      remove_abandoned(Fd(open(parent_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)));
    }
  } catch (const Error&) {
    // The next run removes what is left.
  }
}

TempDirectory::~TempDirectory() {
  if (!exists()) return;
  try {
    remove_tree(AT_FDCWD, path_.c_str());
  } catch (const Error&) {
    // The next run removes what is left.
  }
  for (const Path& link : records_) unlink(link.c_str());
  if (!group_.empty()) rmdir(group_.c_str());  // which fails while another run uses it
}

const Path& TempDirectory::path() {
  if (exists()) return path_;
  const Path group = group_in(parent_);
  // Another run may remove the group at any moment. It is held open, so that nobody can swap in one of
  // theirs.
  while (!lock_) {
    const bool is_there = mkdir(group.c_str(), S_IRWXU) == 0 || errno == EEXIST;
    Fd base = open_directory(AT_FDCWD, group.c_str());
    if (is_there && !base && errno == ENOENT) continue;
    const bool is_ours = is_private(base);
    if (!is_ours) base = Fd(open(parent_.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
    const std::string name = concat(run_directory_prefix, random_hex(run_directory_digits));
    if (!base || mkdirat(base.get(), name.c_str(), S_IRWXU) != 0) {
      if (base && (errno == EEXIST || (is_ours && errno == ENOENT))) continue;
      throw SystemError(concat("cannot make a temporary directory in ", parent_));
    }
    lock_ = claim_directory(base, name);
    if (!lock_) continue;
    path_ = std::filesystem::canonical((is_ours ? group : parent_) / name);
    if (is_ours) group_ = path_.parent_path();
  }
  records_ = record_run_directory(path_);
  return path_;
}

}  // namespace zero::os
