#pragma once

#include "os/fd.hpp"

namespace zero::sandbox {

/// A pair of sockets between two of our own processes, which can carry descriptors.
struct Channel {
  Channel();
  os::Fd parent;
  os::Fd child;
};

void send_descriptor(const os::Fd& socket, const os::Fd& sent);
/// Empty once the other end has closed.
os::Fd receive_descriptor(const os::Fd& socket);

}  // namespace zero::sandbox
