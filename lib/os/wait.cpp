#include "os/wait.hpp"

#include <algorithm>
#include <cerrno>
#include <vector>

#include "base/error.hpp"
#include "os/signals.hpp"
#include "os/strand.hpp"

namespace zero::os {

bool wait_for(std::span<pollfd> fds, Deadline deadline) {
  std::vector<pollfd> all(fds.begin(), fds.end());
  all.push_back({stop_fd(), POLLIN, 0});
  while (true) {
    const int ready = poll_in_turn(all, deadline.poll_timeout());
    if (ready < 0 && errno != EINTR) throw SystemError("cannot wait");
    throw_if_stopped();
    if (ready > 0) {
      std::copy_n(all.begin(), fds.size(), fds.begin());
      return true;
    }
    if (deadline.passed()) return false;
  }
}

bool wait_readable(int fd, Deadline deadline) {
  pollfd one{fd, POLLIN, 0};
  return wait_for({&one, 1}, deadline);
}

bool wait_writable(int fd, Deadline deadline) {
  pollfd one{fd, POLLOUT, 0};
  return wait_for({&one, 1}, deadline);
}

void sleep_for(Duration duration) {
  wait_for({}, Deadline::after(duration));
}

}  // namespace zero::os
