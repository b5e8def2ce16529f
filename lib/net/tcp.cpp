#include "net/tcp.hpp"

#include <netinet/in.h>
#include <netinet/tcp.h>

#include <algorithm>
#include <cerrno>

#include "base/error.hpp"
#include "base/text.hpp"
#include "net/resolver.hpp"
#include "os/fd.hpp"
#include "os/signals.hpp"
#include "os/wait.hpp"

namespace zero::net {
namespace {

/// How long one address gets before the next is tried beside it (RFC 8305).
constexpr Duration head_start = 250ms;

Error outage(std::string_view what, int number) {
  return {Exit::try_later, SystemError(what, number).what()};
}

class TcpStream : public Stream {
 public:
  TcpStream(os::Fd socket, std::string peer) : socket_(std::move(socket)), peer_(std::move(peer)) {}

  std::string_view read(std::span<char> buffer, Duration patience) override {
    while (true) {
      os::throw_if_stopped();
      const ssize_t size = recv(socket_.get(), buffer.data(), buffer.size(), 0);
      if (size >= 0) return {buffer.data(), static_cast<size_t>(size)};
      wait_if_blocked(os::wait_readable, patience);
    }
  }

  void write(std::string_view bytes, Duration patience) override {
    while (!bytes.empty()) {
      const ssize_t size = send(socket_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
      size >= 0 ? bytes.remove_prefix(size) : wait_if_blocked(os::wait_writable, patience);
    }
  }

  bool has_news() const override { return os::wait_readable(socket_.get(), os::Deadline::after(0ms)); }

 private:
  void wait_if_blocked(bool (*wait)(int, os::Deadline), Duration patience) const {
    const int error = errno;
    if (error != EAGAIN && error != EINTR) throw outage("lost the connection to " + peer_, error);
    if (!wait(socket_.get(), os::Deadline::after_unless_zero(patience))) {
      throw Error(Exit::try_later, concat(peer_, " was silent for ", format_duration(patience)));
    }
  }

  os::Fd socket_;
  std::string peer_;
};

/// Connections in progress to several addresses of one host.
class Race {
 public:
  void enter(const Address& address) {
    os::Fd fd(socket(address.storage.ss_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
    const int on = 1;
    const bool started =
        fd && setsockopt(fd.get(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on) == 0 &&
        (connect(fd.get(), reinterpret_cast<const sockaddr*>(&address.storage), address.size) == 0 ||
         errno == EINPROGRESS);
    if (started) {
      sockets_.push_back(std::move(fd));
    } else {
      error_ = errno;
    }
  }

  /// Empty at the deadline, or once all have failed.
  os::Fd winner(os::Deadline deadline) {
    while (!sockets_.empty()) {
      std::vector<pollfd> fds;
      for (const os::Fd& fd : sockets_) fds.push_back({fd.get(), POLLOUT, 0});
      if (!os::wait_for(fds, deadline)) break;
      const auto settled = sockets_.begin() + (std::ranges::find_if(fds, &pollfd::revents) - fds.begin());
      socklen_t size = sizeof error_;
      getsockopt(settled->get(), SOL_SOCKET, SO_ERROR, &error_, &size);
      if (error_ == 0) return std::move(*settled);
      sockets_.erase(settled);
    }
    return {};
  }

  int error() const { return sockets_.empty() ? error_ : ETIMEDOUT; }

 private:
  std::vector<os::Fd> sockets_;
  int error_ = 0;
};

}  // namespace

std::unique_ptr<Stream> connect_tcp(const Url& url, Duration patience) {
  const os::Deadline deadline = os::Deadline::after_unless_zero(patience);
  return connect_tcp(url, resolve(url, deadline), deadline);
}

std::unique_ptr<Stream> connect_tcp(const Url& url, const std::vector<Address>& addresses,
                                    os::Deadline deadline) {
  Race race;
  for (const Address& address : addresses) {
    race.enter(address);
    if (os::Fd fd = race.winner(&address == &addresses.back() ? deadline : os::Deadline::after(head_start))) {
      return std::make_unique<TcpStream>(std::move(fd), url.host_and_port());
    }
  }
  throw outage("cannot connect to " + url.host_and_port(), race.error());
}

}  // namespace zero::net
