#pragma once

#include <poll.h>

#include <functional>
#include <span>
#include <vector>

#include "os/clock.hpp"

// Every wait in the program goes through here. A wait lets the coroutines run, and throws Stop on a signal or
// at the time limit.
namespace zero::os {

/// Waits until a coroutine or an Asio handler has made `condition` true. Returns false at the deadline.
bool wait_until(const std::function<bool()>& condition, Deadline deadline = Deadline::never());
/// The same, but it also returns once one of `fds` is ready, and fills in `revents`. Negative descriptors are
/// skipped. This is for descriptors that Asio must not make non-blocking, such as stdin.
bool wait_for(std::span<pollfd> fds, Deadline deadline, const std::function<bool()>& condition = {});
/// These two return whether the descriptor is ready.
bool wait_readable(int fd, Deadline deadline, const std::function<bool()>& condition = {});
bool wait_writable(int fd, Deadline deadline);
void sleep_for(Duration duration);

}  // namespace zero::os
