#include "broker/destinations.hpp"

#include <arpa/inet.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <sys/un.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>

#include "base/text.hpp"
#include "net/public_address.hpp"
#include "os/file.hpp"

namespace zero::broker {
namespace {

constexpr size_t unix_name_offset = offsetof(sockaddr_un, sun_path);

constexpr uint16_t dns_port = 53;

int option_of(const os::Fd& socket, int name) {
  int value = 0;
  socklen_t size = sizeof value;
  if (getsockopt(socket.get(), SOL_SOCKET, name, &value, &size) != 0) fail_call(errno);
  return value;
}

template <typename Address>
Address as_address(const std::string& bytes) {
  Address address{};
  std::memcpy(&address, bytes.data(), std::min(bytes.size(), sizeof address));
  return address;
}

PeerAddress endpoint_of(const std::string& address, int family) {
  const auto four = as_address<sockaddr_in>(address);
  const auto six = as_address<sockaddr_in6>(address);
  std::array<char, INET6_ADDRSTRLEN> text{};
  if (family == AF_INET6 && !IN6_IS_ADDR_V4MAPPED(&six.sin6_addr)) {
    return {inet_ntop(AF_INET6, &six.sin6_addr, text.data(), text.size()), ntohs(six.sin6_port),
            IN6_IS_ADDR_LOOPBACK(&six.sin6_addr) || IN6_IS_ADDR_UNSPECIFIED(&six.sin6_addr)};
  }
  const uint32_t number = family == AF_INET6 ? six.sin6_addr.s6_addr32[3] : four.sin_addr.s_addr;
  return {inet_ntop(AF_INET, &number, text.data(), text.size()), ntohs(four.sin_port),
          number == INADDR_ANY || ntohl(number) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET};
}

}  // namespace

BorrowedSocket::BorrowedSocket(os::Fd copy)
    : fd(std::move(copy)), family(option_of(fd, SO_DOMAIN)), type(option_of(fd, SO_TYPE)) {}

Destination Destinations::judge(const Call& call, const BorrowedSocket& socket, uint64_t address,
                                size_t size) {
  if (size > sizeof(sockaddr_storage)) return {EINVAL};
  std::string bytes = call.bytes_at(address, size);
  if (socket.family == AF_UNIX) return judge_unix(call, std::move(bytes));
  return socket.is_internet() ? judge_internet(call, socket, std::move(bytes))
                              : Destination{0, std::move(bytes)};
}

Destination Destinations::judge_unix(const Call& call, std::string address) {
  if (as_address<sockaddr_un>(address).sun_family != AF_UNIX || address.size() <= unix_name_offset)
    return {0, std::move(address)};  // the kernel refuses it, or takes it for "disconnect"
  std::string name = address.substr(unix_name_offset);
  if (name[0] == '\0') {
    const SocketTable::Inodes inodes = table_.bound_to_abstract_name(name);
    if (powers_.reaches_host_sockets || are_own(inodes)) return {0, std::move(address)};
    if (inodes.empty()) return {ECONNREFUSED};
    record_.report(Denial::Kind::host_socket, "@" + name.substr(1));
    return {EACCES};
  }
  name.resize(std::min(name.size(), name.find('\0')));
  os::Fd file = call.open_path(AT_FDCWD, name, true);
  const int error = errno;
  const auto through = [&](os::Fd socket) {
    std::string by_handle = address.substr(0, unix_name_offset) + handle_of(socket);
    return Destination{.address = std::move(by_handle), .file = std::move(socket)};
  };
  if (os::Fd granted = granted_socket(name, file)) return through(std::move(granted));
  if (!file) return {error};
  if (!S_ISSOCK(os::status_of(file).st_mode)) return {ECONNREFUSED};
  const SocketTable::Inodes inodes = table_.bound_to_file(file);
  if (powers_.reaches_host_sockets || are_own(inodes)) return through(std::move(file));
  // A socket of another network namespace looks dead from here, so zero decides later whether this was a
  // block.
  record_.report(Denial::Kind::host_socket, std::filesystem::read_symlink(handle_of(file)).native());
  // Programs remove a stale socket of their own after ECONNREFUSED, and give up after any other error.
  return {inodes.empty() ? ECONNREFUSED : EACCES};
}

/// It is opened anew each time, since its server may have been restarted. Under an overlay it has another
/// identity.
os::Fd Destinations::granted_socket(const std::string& name, const os::Fd& file) const {
  for (const Path& path : powers_.grants ? powers_.grants->sockets : std::vector<Path>()) {
    os::Fd granted = os::open_without_links(path);
    if (granted &&
        (path == name || (file && os::FileId(os::status_of(file)) == os::FileId(os::status_of(granted)))))
      return granted;
  }
  return {};
}

Destination Destinations::judge_internet(const Call& call, const BorrowedSocket& socket,
                                         std::string address) {
  const int given = as_address<sockaddr>(address).sa_family;
  const bool is_stream = socket.type == SOCK_STREAM;
  // connect() takes this family for "disconnect", but sendto() on IPv4 takes it for IPv4.
  const bool is_blank = given == AF_UNSPEC && as_address<sockaddr_in>(address).sin_port == 0;
  if (is_blank || (powers_.reaches_network && !is_stream)) return {0, std::move(address)};
  if (given != AF_INET && given != AF_INET6) return {EAFNOSUPPORT};
  const PeerAddress peer = endpoint_of(address, given);
  SocketTable::Inodes listeners;
  if (peer.is_loopback && !powers_.reaches_network) {
    if (peer.port != 0) listeners = table_.bound_to_port(is_stream ? IPPROTO_TCP : IPPROTO_UDP, peer.port);
    // getaddrinfo() sorts its results by connecting to port 0, and sends nothing.
    if (peer.port == 0 || (powers_.has_namespaces ? !listeners.empty() : are_own(listeners)))
      return {0, std::move(address)};
  }
  const bool is_open = powers_.reaches_host_sockets ||
                       (powers_.reaches_network &&
                        (peer.port == dns_port || !net::is_metadata(*net::parse_address(peer.host))));
  if (powers_.grants && !is_open && peer.port == dns_port) {
    if (!is_stream) return {.address = relaying_.name_service_address(socket.family), .is_changed = true};
    if (call.number() == SYS_connect) return {.relayed = relaying_.connect_to_name_service(socket)};
  }
  if (powers_.grants && is_stream && call.number() == SYS_connect &&
      !(is_open ? powers_.grants->secrets.empty() : powers_.grants->hosts.empty())) {
    if (const auto relayed = relaying_.connect(
            call, socket, is_one_of(peer.host, "0.0.0.0 ::") ? "127.0.0.1" : peer.host, peer.port))
      return {.relayed = relayed};
  }
  return {is_open ? 0 : refuse(socket, peer, listeners), std::move(address)};
}

/// Reports it, and returns the errno. With namespaces, the kernel refuses a port on loopback by itself.
int Destinations::refuse(const BorrowedSocket& socket, const PeerAddress& peer,
                         const SocketTable::Inodes& listeners) {
  const bool is_stream = socket.type == SOCK_STREAM;
  if (peer.is_loopback) {
    record_.report(is_stream ? Denial::Kind::loopback_tcp : Denial::Kind::loopback_udp, concat(peer.port));
    return powers_.has_namespaces ? 0 : listeners.empty() ? ECONNREFUSED : EACCES;
  }
  // Programs aim a datagram socket at some far address only to learn which of their own it would use.
  if (is_stream || peer.port == dns_port)
    record_.report(powers_.reaches_network ? Denial::Kind::metadata : Denial::Kind::network,
                   concat(peer.host, " ", peer.port));
  return powers_.reaches_network ? EACCES : ENETUNREACH;
}

bool Destinations::are_own(const SocketTable::Inodes& inodes) {
  const auto is_own = [&](uint32_t inode) { return record_.is_own(SharedRecord::Resource::socket, inode); };
  return !inodes.empty() && std::ranges::all_of(inodes, is_own);
}

}  // namespace zero::broker
