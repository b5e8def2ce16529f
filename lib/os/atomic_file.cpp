#include "os/atomic_file.hpp"

#include <fcntl.h>
#include <linux/limits.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <cstdio>

#include "base/error.hpp"
#include "base/text.hpp"
#include "os/random.hpp"

namespace zero::os {
namespace {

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

AtomicFile::AtomicFile(Fd folder, std::string name, mode_t mode)
    : folder_(std::move(folder)),
      name_(std::move(name)),
      staged_name_(concat(staged_prefix, random_hex(12))),
      staged_(openat(folder_.get(), staged_name_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode)) {
  if (!staged_) throw SystemError("cannot write " + name_);
}

// Delegating makes the destructor run if the write throws.
AtomicFile::AtomicFile(Fd folder, std::string name, std::string_view content, mode_t mode)
    : AtomicFile(std::move(folder), std::move(name), mode) {
  write_all(staged_.get(), content, name_);
}

AtomicFile::~AtomicFile() {
  if (staged_) unlinkat(folder_.get(), staged_name_.c_str(), 0);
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
      renameat(folder_.get(), staged_name_.c_str(), folder_.get(), name_.c_str()) != 0) {
    throw SystemError("cannot write " + name_);
  }
  staged_ = Fd();
  sync_folder(folder_.get(), ".");
}

void write_private_file(const Path& path, std::string_view content) {
  // Written through a link, since dotfile managers keep config files elsewhere.
  const Path target = std::filesystem::weakly_canonical(path);
  make_private_folder(target.parent_path());
  Fd folder(open(target.parent_path().c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
  if (!folder) throw SystemError(concat("cannot write ", path));
  AtomicFile(std::move(folder), target.filename(), content, S_IRUSR | S_IWUSR).commit();
}

}  // namespace zero::os
