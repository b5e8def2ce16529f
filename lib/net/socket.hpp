#pragma once

#include <boost/asio/ip/tcp.hpp>

#include "net/address.hpp"
#include "os/event_loop.hpp"

// Only the .cpp files of `net` include this header, since Asio is slow to compile.
namespace zero::net {

using boost::asio::ip::tcp;
using ErrorCode = boost::system::error_code;

tcp::endpoint endpoint_of(const Address& address);

/// A TCP socket that is a synchronous stream to Asio and Beast, but waits on the io_context. A call fails
/// with timed_out at `deadline`.
struct Socket {
  explicit Socket(tcp::socket connected) : socket(std::move(connected)) {
    ErrorCode ignored;
    socket.non_blocking(true, ignored);
    socket.set_option(tcp::no_delay(true), ignored);
  }

  template <typename Buffers>
  size_t read_some(const Buffers& buffers, ErrorCode& error) {
    return when_ready(tcp::socket::wait_read, error, [&] { return socket.read_some(buffers, error); });
  }
  template <typename Buffers>
  size_t write_some(const Buffers& buffers, ErrorCode& error) {
    return when_ready(tcp::socket::wait_write, error, [&] { return socket.write_some(buffers, error); });
  }
  // Beast's concept of a stream asks for these two, but nothing calls them.
  template <typename Buffers>
  size_t read_some(const Buffers& buffers);
  template <typename Buffers>
  size_t write_some(const Buffers& buffers);

  tcp::socket socket;
  os::Deadline deadline = os::Deadline::never();

 private:
  size_t when_ready(tcp::socket::wait_type type, ErrorCode& error, const std::function<size_t()>& transfer);
};

}  // namespace zero::net
