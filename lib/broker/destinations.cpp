#include "broker/destinations.hpp"

#include <arpa/inet.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <sys/un.h>

#include <algorithm>
#include <array>
#include <cerrno>

#include "base/text.hpp"
#include "os/file.hpp"

namespace zero::broker {
namespace {

constexpr size_t unix_name_offset = offsetof(sockaddr_un, sun_path);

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

struct PeerAddress {
  std::string host;
  uint16_t port;
  bool is_loopback;  ///< the address of all zeros means this host too
};

PeerAddress endpoint_of(const std::string& address, int family) {
  const auto four = as_address<sockaddr_in>(address);
  const auto six = as_address<sockaddr_in6>(address);
  std::array<char, INET6_ADDRSTRLEN> text{};
  if (family == AF_INET6 && !IN6_IS_ADDR_V4MAPPED(&six.sin6_addr)) {
    return {concat("[", inet_ntop(AF_INET6, &six.sin6_addr, text.data(), text.size()), "]"),
            ntohs(six.sin6_port),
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
  const int error = socket.is_internet() && !powers_.reaches_network ? judge_internet(socket, bytes) : 0;
  return {error, std::move(bytes)};
}

Destination Destinations::judge_unix(const Call& call, std::string address) {
  if (as_address<sockaddr_un>(address).sun_family != AF_UNIX || address.size() <= unix_name_offset)
    return {0, std::move(address)};  // the kernel refuses it, or takes it for "disconnect"
  std::string name = address.substr(unix_name_offset);
  if (name[0] == '\0') {
    const SocketTable::Inodes inodes = table_.bound_to_abstract_name(name);
    if (are_own(inodes)) return {0, std::move(address)};
    if (inodes.empty()) return {ECONNREFUSED};
    record_.report(Denial::Kind::host_socket, "@" + name.substr(1));
    return {EACCES};
  }
  name.resize(std::min(name.size(), name.find('\0')));
  os::Fd file = call.open_path(AT_FDCWD, name, true);
  if (!file) return {errno};
  if (!S_ISSOCK(os::status_of(file).st_mode)) return {ECONNREFUSED};
  const SocketTable::Inodes inodes = table_.bound_to_file(file);
  if (are_own(inodes)) return {0, address.substr(0, unix_name_offset) + handle_of(file), std::move(file)};
  // A socket of another network namespace looks dead from here, so zero decides later whether this was a
  // block.
  record_.report(Denial::Kind::host_socket, std::filesystem::read_symlink(handle_of(file)).native());
  // Programs remove a stale socket of their own after ECONNREFUSED, and give up after any other error.
  return {inodes.empty() ? ECONNREFUSED : EACCES};
}

int Destinations::judge_internet(const BorrowedSocket& socket, const std::string& address) {
  const int given = as_address<sockaddr>(address).sa_family;
  // connect() takes this family for "disconnect", but sendto() on IPv4 takes it for IPv4.
  const bool is_blank = given == AF_UNSPEC && as_address<sockaddr_in>(address).sin_port == 0;
  if (is_blank) return 0;
  if (given != AF_INET && given != AF_INET6) return EAFNOSUPPORT;
  const auto [host, port, is_loopback] = endpoint_of(address, given);
  const bool is_stream = socket.type == SOCK_STREAM;
  if (!is_loopback) {
    // Programs aim a datagram socket at some far address only to learn which of their own it would use.
    constexpr uint16_t dns_port = 53;
    if (is_stream || port == dns_port) record_.report(Denial::Kind::network, concat(host, ":", port));
    return ENETUNREACH;
  }
  // getaddrinfo() sorts its results in this way, and sends nothing.
  if (port == 0) return 0;
  const SocketTable::Inodes inodes = table_.bound_to_port(is_stream ? IPPROTO_TCP : IPPROTO_UDP, port);
  if (powers_.has_namespaces ? !inodes.empty() : are_own(inodes)) return 0;
  record_.report(is_stream ? Denial::Kind::loopback_tcp : Denial::Kind::loopback_udp, concat(port));
  if (powers_.has_namespaces) return 0;
  return inodes.empty() ? ECONNREFUSED : EACCES;
}

bool Destinations::are_own(const SocketTable::Inodes& inodes) {
  const auto is_own = [&](uint32_t inode) { return record_.is_own(SharedRecord::Resource::socket, inode); };
  return !inodes.empty() && std::ranges::all_of(inodes, is_own);
}

}  // namespace zero::broker
