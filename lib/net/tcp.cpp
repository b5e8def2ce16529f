#include "net/tcp.hpp"

#include <boost/asio/write.hpp>

#include <algorithm>
#include <cstring>
#include <list>

#include "base/error.hpp"
#include "base/text.hpp"
#include "net/socket.hpp"
#include "os/signals.hpp"

namespace zero::net {
namespace {

/// How long one address gets before the next is tried beside it (RFC 8305).
constexpr Duration head_start = 250ms;

ConnectionFailed outage(std::string_view what, int number) {
  return {SystemError(what, number).what(), number};
}

class TcpStream : public Stream {
 public:
  TcpStream(tcp::socket socket, std::string peer) : socket_(std::move(socket)), peer_(std::move(peer)) {}

  std::string_view read(std::span<char> buffer, Duration timeout) override {
    ErrorCode error;
    socket_.deadline = os::Deadline::after_unless_zero(timeout);
    const size_t size = socket_.read_some(boost::asio::buffer(buffer.data(), buffer.size()), error);
    if (error != boost::asio::error::eof) throw_if_failed(error, timeout);
    return {buffer.data(), size};
  }

  void write(std::string_view bytes, Duration timeout) override {
    for (ErrorCode error; !bytes.empty(); throw_if_failed(error, timeout)) {
      socket_.deadline = os::Deadline::after_unless_zero(timeout);
      bytes.remove_prefix(socket_.write_some(boost::asio::buffer(bytes), error));
    }
  }

  bool has_pending_input() const override { return os::wait_readable(fd_, os::Deadline::after(0ms)); }
  int descriptor() const override { return fd_; }

 private:
  void throw_if_failed(const ErrorCode& error, Duration timeout) const {
    if (error == boost::asio::error::timed_out && socket_.deadline.passed())
      throw Error(Exit::try_later, concat(peer_, " was silent for ", format_duration(timeout)));
    if (error) throw outage("lost the connection to " + peer_, error.value());
  }

  Socket socket_;
  int fd_ = socket_.socket.native_handle();
  std::string peer_;
};

struct ConnectionAttempt {
  tcp::socket socket{os::io_context()};
  os::Completion result;

  bool has_failed() const { return result.error().failed(); }
  bool has_succeeded() const { return result.is_done() && !has_failed(); }
};

}  // namespace

tcp::endpoint endpoint_of(const Address& address) {
  tcp::endpoint endpoint;
  std::memcpy(endpoint.data(), &address.storage, address.size);
  return endpoint;
}

size_t Socket::when_ready(tcp::socket::wait_type type, ErrorCode& error,
                          const std::function<size_t()>& transfer) {
  while (true) {
    os::throw_if_stopped();
    const size_t size = transfer();
    if (error != boost::asio::error::would_block) return size;
    const os::Completion ready;
    socket.async_wait(type, ready);
    if (ready.await(deadline)) continue;
    error = boost::asio::error::timed_out;
    return 0;
  }
}

std::unique_ptr<Stream> adopt_tcp(os::Fd socket, std::string peer) {
  return std::make_unique<TcpStream>(tcp::socket(os::io_context(), tcp::v4(), socket.release()),
                                     std::move(peer));
}

std::unique_ptr<Stream> connect_tcp(const Url& url, Duration timeout) {
  const os::Deadline deadline = os::Deadline::after_unless_zero(timeout);
  return connect_tcp(url, resolve(url, deadline), deadline);
}

std::unique_ptr<Stream> connect_tcp(const Url& url, const std::vector<Address>& addresses,
                                    os::Deadline deadline) {
  std::list<ConnectionAttempt> attempts;
  const auto winner = [&] { return std::ranges::find_if(attempts, &ConnectionAttempt::has_succeeded); };
  const auto all_failed = [&] { return std::ranges::all_of(attempts, &ConnectionAttempt::has_failed); };
  for (const Address& address : addresses) {
    ConnectionAttempt& attempt = attempts.emplace_back();
    attempt.socket.async_connect(endpoint_of(address), attempt.result);
    os::wait_until([&] { return winner() != attempts.end() || all_failed(); },
                   &address == &addresses.back() ? deadline : os::Deadline::after(head_start));
    if (winner() != attempts.end())
      return std::make_unique<TcpStream>(std::move(winner()->socket), url.host_and_port());
  }
  throw outage("cannot connect to " + url.host_and_port(),
               all_failed() ? attempts.back().result.error().value() : ETIMEDOUT);
}

}  // namespace zero::net
