#include "sandbox/displacement.hpp"

#include <fcntl.h>
#include <linux/limits.h>
#include <unistd.h>

#include <cstdio>

#include "base/error.hpp"
#include "base/text.hpp"
#include "os/clock.hpp"
#include "os/random.hpp"
#include "os/temp_directory.hpp"

namespace zero::sandbox {

os::Stat OpenEntry::status() const {
  os::Stat status{};
  fstatat(parent, name.c_str(), &status, AT_SYMLINK_NOFOLLOW);
  return status;
}

os::Fd OpenEntry::open(int flags, mode_t mode) const {
  os::Fd file(openat(parent, name.c_str(), flags | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, mode));
  check(file.get());
  return file;
}

bool OpenEntry::may_read() const {
  return faccessat(parent, name.c_str(), R_OK, 0) == 0;
}

std::string OpenEntry::content(const os::Stat& status) const {
  if (S_ISLNK(status.st_mode)) {
    std::string target(PATH_MAX, '\0');
    const ssize_t size = readlinkat(parent, name.c_str(), target.data(), target.size());
    check(size);
    return target.substr(0, size);
  }
  if (!S_ISREG(status.st_mode) || !may_read()) return "";
  return os::read_at(open(O_RDONLY), 0, status.st_size, path.native());
}

void OpenEntry::check(long result) const {
  if (result < 0) throw SystemError(concat("cannot guard ", path));
}

Displacer::Displacer(const Path& data, bool only_compares) : only_compares_(only_compares) {
  if (!data.empty()) directory_ = data / "displaced";
}

void Displacer::before_change() const {
  if (only_compares_) throw Error("it differs");
}

void Displacer::unlock(const Path& directory, const os::Stat& status, mode_t wanted) const {
  if ((status.st_mode & wanted) == wanted) return;
  before_change();
  chmod(directory.c_str(), (status.st_mode & ALLPERMS) | wanted);
}

std::string Displacer::set_aside(const OpenEntry& spot) const {
  before_change();
  os::Stat parent{};
  if (fstat(spot.parent, &parent) == 0) unlock(spot.path.parent_path(), parent, S_IRWXU);
  std::string aside = ".zero-displaced-" + os::random_hex(12);
  if (renameat(spot.parent, spot.name.c_str(), spot.parent, aside.c_str()) != 0 && errno != ENOENT)
    throw SystemError("it cannot be moved away");
  return aside;
}

Path Displacer::keep(const OpenEntry& spot, const std::string& aside) {
  Path beside = spot.path.parent_path() / aside;
  if (directory_.empty()) return beside;
  Path copy =
      directory_ / concat(os::format_time(os::now(), "%Y%m%d-%H%M%S-"), os::random_hex(6)) / spot.name;
  if (OpenEntry{spot.parent, aside}.status().st_mode == 0) return copy;
  try {
    os::make_private_directory(copy.parent_path());
    if (renameat(spot.parent, aside.c_str(), AT_FDCWD, copy.c_str()) == 0) return copy;
    using enum std::filesystem::copy_options;
    std::filesystem::copy(beside, copy, recursive | copy_symlinks);
    os::remove_tree(spot.parent, aside.c_str());
    return copy;
  } catch (const std::exception&) {
    return beside;  // under that name neither git nor zero reads it
  }
}

void Displacer::report(const Path& path, std::string_view what_happened, const Path& copy) {
  const bool is_kept = !copy.empty() && OpenEntry{AT_FDCWD, copy}.status().st_mode != 0;
  reverted.push_back({path, copy,
                      concat(path, " is guarded, and changed while the command ran; it ", what_happened,
                             is_kept ? concat(", and what was there is kept in ", copy) : "", ".")});
}

void Displacer::attempt(const Path& path, const std::function<void()>& step) {
  try {
    step();
  } catch (const std::exception& error) {
    report(path, concat("could NOT be put back (", error.what(), ")"));
  }
}

}  // namespace zero::sandbox
