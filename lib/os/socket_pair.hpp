#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/text.hpp"
#include "os/fd.hpp"

namespace zero::os {

/// A pair of sockets between two of our own processes. They keep messages apart, and can carry descriptors.
struct SocketPair {
  SocketPair();
  Fd parent;
  Fd child;
};

struct Packet {
  std::string bytes;  ///< empty once the other end has closed
  Fd descriptor;
};

constexpr size_t largest_packet = 64 * KiB;

/// Sends at least one byte and, unless it is -1, a descriptor. Returns false, with errno set, if that fails.
/// `pass` is that of the seccomp filter, if the caller is under one.
bool send_packet(int socket, std::string_view bytes, int descriptor = -1, int flags = 0, uint64_t pass = 0);
/// It blocks until one comes.
Packet receive_packet(int socket);

/// Throws if it fails.
void send_descriptor(const Fd& socket, const Fd& sent, uint64_t pass = 0);
/// Empty once the other end has closed.
inline Fd receive_descriptor(const Fd& socket) {
  return receive_packet(socket.get()).descriptor;
}

}  // namespace zero::os
