#include "os/lease.hpp"

#include <fcntl.h>

#include <cerrno>
#include <csignal>

#include "os/wait.hpp"

namespace zero::os {

ReadLease::ReadLease(const Fd& file, Deadline deadline) : file_(file) {
  // The kernel announces a writer by a signal. This one is ignored by default, whereas SIGIO would end us.
  if (fcntl(file.get(), F_SETSIG, SIGURG) != 0) return;
  for (;; sleep_for(1ms)) {
    is_held_ = fcntl(file.get(), F_SETLEASE, F_RDLCK) == 0;
    has_writer_ = !is_held_ && errno == EAGAIN;
    if (!has_writer_ || deadline.passed()) return;
  }
}

ReadLease::~ReadLease() {
  if (is_held_) fcntl(file_.get(), F_SETLEASE, F_UNLCK);
}

bool ReadLease::has_waiting_writer() const {
  return is_held_ && fcntl(file_.get(), F_GETLEASE) != F_RDLCK;
}

}  // namespace zero::os
