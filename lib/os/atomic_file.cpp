#include "os/atomic_file.hpp"

#include <fcntl.h>
#include <linux/limits.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>

#include "base/error.hpp"
#include "base/text.hpp"
#include "os/lease.hpp"
#include "os/random.hpp"

namespace zero::os {
namespace {

/// A program that has a file open for longer than this is assumed to keep it open, and is not waited for.
constexpr Duration longest_foreign_write = 100ms;

/// Some attributes need privileges that we may lack; the content matters more, so those are left behind.
void copy_attributes(const Fd& from, const Fd& to) {
  if (flistxattr(from.get(), nullptr, 0) <= 0) return;
  std::string names(XATTR_LIST_MAX, '\0');
  names.resize(std::max<ssize_t>(0, flistxattr(from.get(), names.data(), names.size())));
  std::string value(XATTR_SIZE_MAX, '\0');
  for (const std::string& name : split(names, std::string_view("\0", 1))) {
    if (name == "security.capability") continue;  // the kernel drops it on any write, for good reason
    const ssize_t size = fgetxattr(from.get(), name.c_str(), value.data(), value.size());
    if (size >= 0) fsetxattr(to.get(), name.c_str(), value.data(), size, 0);
  }
}

}  // namespace

AtomicFile::AtomicFile(Fd directory, std::string name, mode_t mode)
    : directory_(std::move(directory)),
      name_(std::move(name)),
      staged_name_(concat(staged_prefix, random_hex(12))),
      staged_(openat(directory_.get(), staged_name_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode)) {
  if (!staged_) throw SystemError("cannot write " + name_);
}

// Delegating makes the destructor run if the write throws.
AtomicFile::AtomicFile(Fd directory, std::string name, std::string_view content, mode_t mode)
    : AtomicFile(std::move(directory), std::move(name), mode) {
  write_all(staged_.get(), content, name_);
}

AtomicFile::~AtomicFile() {
  if (staged_) unlinkat(directory_.get(), staged_name_.c_str(), 0);
}

void AtomicFile::inherit_from(const Fd& original, mode_t mode) {
  const Stat wanted = status_of(original);
  const Stat actual = status_of(staged_);
  const bool same_owner = wanted.st_uid == actual.st_uid && wanted.st_gid == actual.st_gid;
  if (!same_owner && fchown(staged_.get(), wanted.st_uid, wanted.st_gid) != 0) {
    throw SystemError(concat("cannot replace ", name_, " and keep its owner"));
  }
  copy_attributes(original, staged_);
  if (fchmod(staged_.get(), mode & ALLPERMS) != 0) throw SystemError("cannot keep the mode of " + name_);
}

void AtomicFile::commit() {
  if (fsync(staged_.get()) != 0 ||
      renameat(directory_.get(), staged_name_.c_str(), directory_.get(), name_.c_str()) != 0) {
    throw SystemError("cannot write " + name_);
  }
  staged_ = Fd();
  sync_directory(directory_.get(), ".");
}

bool AtomicFile::commit_if_unchanged(const Fd& original, std::string_view content) {
  if (fsync(staged_.get()) != 0) throw SystemError("cannot write " + name_);
  const ReadLease lease(original, Deadline::after(longest_foreign_write));
  const auto is_unchanged_at = [&](const std::string& name) {
    return leads_to(name, original) && read_at(original, 0, content.size() + 1, name_) == content &&
           !lease.has_waiting_writer();
  };
  if (!is_unchanged_at(name_)) return false;
  if (!try_rename(RENAME_EXCHANGE)) {
    if (errno == ENOENT) return false;
    commit();
    return true;
  }
  done_ = Done::exchanged;
  // The original now has the staged name, and can go back. The second look finds a writer that had looked up
  // the name before the exchange, and had not yet opened the file.
  if (is_unchanged_at(staged_name_)) {
    sync_directory(directory_.get(), ".");
    if (is_unchanged_at(staged_name_)) return true;
  }
  roll_back();
  return false;
}

bool AtomicFile::commit_if_absent() {
  if (fsync(staged_.get()) != 0) throw SystemError("cannot write " + name_);
  if (try_rename(RENAME_NOREPLACE)) {
    sync_directory(directory_.get(), ".");
  } else if (Stat there{};
             errno == EEXIST || fstatat(directory_.get(), name_.c_str(), &there, AT_SYMLINK_NOFOLLOW) == 0) {
    return false;
  } else {
    commit();
  }
  done_ = Done::created;
  return true;
}

void AtomicFile::roll_back() {
  const Done done = std::exchange(done_, Done::nothing);
  // If someone has replaced our version already, theirs stays.
  if (done == Done::nothing || (staged_ && !leads_to(name_, staged_))) return;
  if (done == Done::exchanged ? !try_rename(RENAME_EXCHANGE)
                              : unlinkat(directory_.get(), name_.c_str(), 0) != 0)
    throw SystemError("cannot put back " + name_);
  sync_directory(directory_.get(), ".");
}

bool AtomicFile::try_rename(unsigned flags) {
  return renameat2(directory_.get(), staged_name_.c_str(), directory_.get(), name_.c_str(), flags) == 0;
}

bool AtomicFile::leads_to(const std::string& name, const Fd& file) const {
  Stat there{};
  return fstatat(directory_.get(), name.c_str(), &there, AT_SYMLINK_NOFOLLOW) == 0 &&
         FileId(there) == FileId(status_of(file));
}

void write_public_file(const Path& path, std::string_view content) {
  Fd directory(open(std::filesystem::absolute(path).parent_path().c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
  if (!directory) throw SystemError(concat("cannot write ", path));
  if (Stat status{}; stat(path.c_str(), &status) == 0 && !S_ISREG(status.st_mode))
    throw Error(Exit::usage, concat(path, " is not a regular file"));
  AtomicFile(std::move(directory), path.filename(), content, S_IRUSR | S_IWUSR | S_IRGRP | S_IROTH).commit();
}

void write_private_file(const Path& path, std::string_view content) {
  // Written through a link, since dotfile managers keep config files elsewhere.
  const Path target = std::filesystem::weakly_canonical(path);
  make_private_directory(target.parent_path());
  Fd directory(open(target.parent_path().c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
  if (!directory) throw SystemError(concat("cannot write ", path));
  AtomicFile(std::move(directory), target.filename(), content, S_IRUSR | S_IWUSR).commit();
}

}  // namespace zero::os
