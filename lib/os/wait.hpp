#pragma once

#include <poll.h>

#include <span>

#include "os/clock.hpp"

// Every wait in the program goes through here, so every wait ends on a signal or the time limit (Stop).
namespace zero::os {

/// Fills in `revents` and returns true, or returns false at the deadline. Negative descriptors are skipped.
bool wait_for(std::span<pollfd> fds, Deadline deadline);
bool wait_readable(int fd, Deadline deadline);
bool wait_writable(int fd, Deadline deadline);
void sleep_for(Duration duration);

}  // namespace zero::os
