#include "egress/byte_relay.hpp"

#include <sys/socket.h>

#include <array>
#include <cerrno>
#include <memory>
#include <tuple>
#include <utility>

#include "base/error.hpp"
#include "base/text.hpp"
#include "os/fd.hpp"
#include "os/wait.hpp"

namespace zero::egress {
namespace {

/// A side that sends this much without a word from the other is in a download or an upload.
constexpr size_t long_transfer = 4 * MiB;
constexpr size_t usual_read = 64 * KiB;
constexpr size_t batch_size = MiB;

/// A plain close would make a download that broke off look complete.
void reset_connection(int socket) {
  const sockaddr nowhere{.sa_family = AF_UNSPEC};
  std::ignore = connect(socket, &nowhere, sizeof nowhere);
}

/// To wake for each packet of a long transfer would take half a core from the programs at its ends.
void await_batch(int socket) {
  set_low_water_mark(socket, batch_size);
  os::wait_readable(socket, os::Deadline::after(1ms));
  set_low_water_mark(socket, 1);
}

}  // namespace

void set_low_water_mark(int socket, size_t size) {
  const auto mark = static_cast<int>(size);
  setsockopt(socket, SOL_SOCKET, SO_RCVLOWAT, &mark, sizeof mark);
}

/// splice(2) would spare the copy, and yet a download takes longer with it.
void ByteRelay::copy(int from, int to) {
  // Only a long transfer touches more than the start of this.
  const auto buffer = std::make_unique_for_overwrite<std::array<char, batch_size>>();
  while (os::wait_readable(from, os::Deadline::never())) {
    if (std::exchange(speaker_, from) != from) streak_ = 0;
    const bool is_long = streak_ >= long_transfer;
    const ssize_t size = recv(from, buffer->data(), is_long ? buffer->size() : usual_read, MSG_DONTWAIT);
    if (size < 0 && errno == EAGAIN) continue;
    if (size < 0) return reset_connection(to);
    if (size == 0) break;
    streak_ += size;
    try {
      os::write_all(to, {buffer->data(), static_cast<size_t>(size)}, "to a relayed connection");
    } catch (const SystemError&) {
      return void(shutdown(from, SHUT_RDWR));
    }
    if (is_long && size < std::ssize(*buffer)) await_batch(from);
  }
  shutdown(to, SHUT_WR);
}

}  // namespace zero::egress
