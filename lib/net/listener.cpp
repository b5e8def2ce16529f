#include "net/listener.hpp"

#include <fcntl.h>
#include <sys/un.h>
#include <unistd.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "net/resolver.hpp"
#include "net/socket.hpp"

namespace zero::net {
namespace {

/// An address holds only 107 bytes of a path, so the socket's directory is named by a descriptor.
struct LocalAddress {
  explicit LocalAddress(const Path& path)
      : directory(open(path.parent_path().c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC)) {
    const std::string name = path.native().size() < sizeof address.sun_path
                                 ? path.native()
                                 : concat("/proc/self/fd/", directory.get(), "/", path.filename());
    name.copy(address.sun_path, sizeof address.sun_path - 1);
  }
  const sockaddr* get() const { return reinterpret_cast<const sockaddr*>(&address); }

  os::Fd directory;
  sockaddr_un address{.sun_family = AF_UNIX};
};

bool is_own_user(const os::Fd& connection) {
  ucred peer{};
  socklen_t size = sizeof peer;
  return getsockopt(connection.get(), SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.uid == geteuid();
}

}  // namespace

std::optional<ListenAddress> ListenAddress::parse(std::string_view text) {
  const size_t colon = text.rfind(':');
  const std::optional<int64_t> port = parse_count(text.substr(colon + 1));
  if (!port || *port > UINT16_MAX) return std::nullopt;
  ListenAddress address{.port = static_cast<uint16_t>(*port)};
  if (colon == npos || colon == 0) return address;
  try {
    address.host = Url::parse(concat("http://", text.substr(0, colon), ":1")).host;
  } catch (const Error&) {
    return std::nullopt;
  }
  return address;
}

Listener::Listener(const ListenAddress& address) {
  Url url{.scheme = "http", .host = address.host, .port = address.port};
  try {
    tcp::acceptor acceptor(os::io_context(), endpoint_of(resolve(url, os::Deadline::after(30s)).front()));
    acceptor.non_blocking(true);
    url.port = acceptor.local_endpoint().port();
    socket_ = os::Fd(acceptor.release());
  } catch (const boost::system::system_error& error) {
    throw Error(Exit::setup,
                SystemError("cannot listen on " + url.host_and_port(), error.code().value()).what());
  }
  name_ = url.host_and_port();
}

Listener::Listener(const Path& path)
    : socket_(socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0)), name_(path), is_local_(true) {
  const LocalAddress local(path);
  unlink(path.c_str());
  if (bind(socket_.get(), local.get(), sizeof local.address) != 0 ||
      chmod(path.c_str(), S_IRUSR | S_IWUSR) != 0 || listen(socket_.get(), SOMAXCONN) != 0)
    throw Error(Exit::setup, SystemError("cannot listen on " + name_).what());
}

os::Fd Listener::accept() const {
  while (true) {
    os::wait_readable(socket_.get(), os::Deadline::never());
    os::Fd connection(accept4(socket_.get(), nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC));
    if (connection && (!is_local_ || is_own_user(connection))) return connection;
    if (!connection && errno != EAGAIN)
      os::sleep_for(10ms);  // out of descriptors, the listener stays readable
  }
}

os::Fd connect_locally(const Path& path) {
  os::Fd connection(socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
  const LocalAddress local(path);
  if (connect(connection.get(), local.get(), sizeof local.address) == 0) return connection;
  if (errno == ENOENT || errno == ECONNREFUSED) return {};
  throw Error(errno == EAGAIN ? Exit::try_later : Exit::setup,
              SystemError(concat("cannot connect to ", path)).what());
}

}  // namespace zero::net
