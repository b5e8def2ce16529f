#include "os/lock.hpp"

#include <fcntl.h>

#include <cerrno>

#include "base/error.hpp"
#include "base/text.hpp"
#include "os/file.hpp"
#include "os/wait.hpp"

// These are open-file-description locks. Unlike flock(2) they can be tested without being taken, and unlike
// classic fcntl locks they survive the closing of another descriptor for the same file.
namespace zero::os {
namespace {

constexpr Duration patience = 30s;
constexpr struct flock whole_file { .l_type = F_WRLCK, .l_whence = SEEK_SET };

}  // namespace

std::optional<Lock> Lock::try_take(const Path& path, Deadline deadline) {
  Fd file = open_private_file(path, O_RDWR);
  // The kernel's own wait takes no deadline.
  for (Duration pause = 1ms; fcntl(file.get(), F_OFD_SETLK, &whole_file) != 0;
       pause = std::min(2 * pause, 16ms)) {
    if (errno != EAGAIN && errno != EACCES) throw SystemError(concat("cannot lock ", path));
    if (deadline.passed()) return std::nullopt;
    sleep_for(pause);
  }
  return Lock(std::move(file));
}

Lock Lock::take(const Path& path) {
  std::optional<Lock> lock = try_take(path, Deadline::after(patience));
  if (!lock)
    throw Error(Exit::try_later,
                concat("another process has held ", path, " for ", format_duration(patience)));
  return std::move(*lock);
}

bool Lock::is_held(const Path& path) {
  const Fd file(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  struct flock holder = whole_file;
  return file && fcntl(file.get(), F_OFD_GETLK, &holder) == 0 && holder.l_type != F_UNLCK;
}

}  // namespace zero::os
