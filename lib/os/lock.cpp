#include "os/lock.hpp"

#include <fcntl.h>

#include <cerrno>

#include "base/backoff.hpp"
#include "base/encoding.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "os/file.hpp"
#include "os/random.hpp"
#include "os/wait.hpp"

// These are open-file-description locks. Unlike flock(2) they can be tested without being taken, and unlike
// classic fcntl locks they survive the closing of another descriptor for the same file.
namespace zero::os {
namespace {

constexpr Duration timeout = 30s;
constexpr struct flock whole_file { .l_type = F_WRLCK, .l_whence = SEEK_SET };

Error held_too_long(const Path& path) {
  return {Exit::try_later, concat("another process has held ", path, " for ", format_duration(timeout))};
}

/// The byte of a directory that stands for one of its names.
struct flock byte_for(const Path& name, short type) {
  off_t offset = 0;
  for (const unsigned char byte : sha256(name.native()).substr(0, sizeof offset - 1))
    offset = offset << 8 | byte;
  return {.l_type = type, .l_whence = SEEK_SET, .l_start = offset, .l_len = 1};
}

}  // namespace

std::optional<Lock> Lock::try_take(const Path& path, Deadline deadline) {
  Fd file = open_private_file(path, O_RDWR);
  // The kernel's own wait takes no deadline.
  for (Backoff backoff{1ms, 128ms}; fcntl(file.get(), F_OFD_SETLK, &whole_file) != 0;) {
    if (errno != EAGAIN && errno != EACCES) throw SystemError(concat("cannot lock ", path));
    if (deadline.passed()) return std::nullopt;
    sleep_for(backoff.next());
  }
  return Lock(std::move(file));
}

Lock Lock::take(const Path& path) {
  std::optional<Lock> lock = try_take(path, Deadline::after(timeout));
  if (!lock) throw held_too_long(path);
  return std::move(*lock);
}

Lock Lock::share(const Path& path) {
  Fd file = open_private_file(path, O_RDWR);
  constexpr struct flock shared { .l_type = F_RDLCK, .l_whence = SEEK_SET };
  if (fcntl(file.get(), F_OFD_SETLK, &shared) != 0) throw SystemError(concat("cannot lock ", path));
  return Lock(std::move(file));
}

/// A directory takes only shared locks, so each contender sets one and then looks for another's. flock(2)
/// would be simpler, but a user may well start us under `flock DIRECTORY`.
std::optional<Lock> Lock::take_name(const Path& path) {
  const struct flock shared = byte_for(path.filename(), F_RDLCK);
  for (const Deadline deadline = Deadline::after(timeout); !deadline.passed();
       sleep_for(Duration(1 + random_below(16)))) {
    Fd directory(open(path.parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    struct flock other = shared;
    other.l_type = F_WRLCK;
    if (!directory || fcntl(directory.get(), F_OFD_SETLK, &shared) != 0 ||
        fcntl(directory.get(), F_OFD_GETLK, &other) != 0)
      return std::nullopt;
    if (other.l_type == F_UNLCK) return Lock(std::move(directory));
  }
  throw held_too_long(path);
}

bool Lock::is_held(const Path& path) {
  const Fd file(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  struct flock holder = whole_file;
  return file && fcntl(file.get(), F_OFD_GETLK, &holder) == 0 && holder.l_type != F_UNLCK;
}

}  // namespace zero::os
