#pragma once

#include <cstdint>

#include "os/fd.hpp"

namespace zero::sandbox {

/// A pair of sockets between two of our own processes, which can carry descriptors.
struct SocketPair {
  SocketPair();
  os::Fd parent;
  os::Fd child;
};

/// `pass` is that of the seccomp filter, if the caller is under one.
void send_descriptor(const os::Fd& socket, const os::Fd& sent, uint64_t pass = 0);
/// Empty once the other end has closed.
os::Fd receive_descriptor(const os::Fd& socket);

}  // namespace zero::sandbox
