#include "broker/sockets.hpp"

#include <fcntl.h>
#include <netinet/in.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cerrno>
#include <climits>
#include <csignal>

#include "base/text.hpp"
#include "os/file.hpp"

namespace zero::broker {
namespace {

constexpr int socket_type_bits = 0xf;
/// A stream takes the rest in a further call, and no datagram is so long.
constexpr size_t largest_message = 4 * MiB;
constexpr size_t largest_control = 64 * KiB;

ino_t inode_at(const std::string& path) {
  os::Stat status{};
  return stat(path.c_str(), &status) == 0 && S_ISSOCK(status.st_mode) ? status.st_ino : 0;
}

uint64_t address_of(const void* callers_pointer) {
  return reinterpret_cast<uint64_t>(callers_pointer);
}

bool blocks(const BorrowedSocket& socket) {
  return (fcntl(socket.fd.get(), F_GETFL) & O_NONBLOCK) == 0;
}

/// For a call that can't go on yet: it waits, unless the socket has a timeout that has passed.
CallResult wait_or_fail(const Call& call, const BorrowedSocket& socket, int error) {
  // Only a signal that kills can end a referred call, so for any other the kernel is told to run the handler
  // now.
  constexpr int restart_after_handler = 512;
  const auto signals = [&](std::string_view name) { return call.status_field(name, 16).value_or(0); };
  if (call.age() > 20ms && ((signals("SigPnd") | signals("ShdPnd")) & ~signals("SigBlk")) != 0 &&
      call.status_field("Threads") == 1)
    return CallResult::failure(restart_after_handler);
  timeval limit{};
  socklen_t size = sizeof limit;
  getsockopt(socket.fd.get(), SOL_SOCKET, SO_SNDTIMEO, &limit, &size);
  const auto timeout = std::chrono::seconds(limit.tv_sec) + std::chrono::microseconds(limit.tv_usec);
  return timeout > 0s && call.age() > timeout ? CallResult::failure(error) : CallResult::later();
}

/// The caller's control messages, with copies of the descriptors that they pass.
struct Control {
  Control(const Call& call, const msghdr& message, bool keeps_routing) {
    if (message.msg_controllen > largest_control) fail_call(ENOBUFS);
    const std::string given = call.bytes_at(address_of(message.msg_control), message.msg_controllen);
    for (size_t at = 0; at + sizeof(cmsghdr) <= given.size();) {
      cmsghdr header{};
      std::memcpy(&header, &given[at], sizeof header);
      if (header.cmsg_len < sizeof header || header.cmsg_len > given.size() - at) fail_call(EINVAL);
      std::string one = given.substr(at, header.cmsg_len);
      at += CMSG_ALIGN(header.cmsg_len);
      // We can't send the caller's process id as credentials, so the kernel fills in ours.
      if (header.cmsg_level == SOL_SOCKET && header.cmsg_type == SCM_CREDENTIALS) continue;
      if (!keeps_routing && (header.cmsg_level == IPPROTO_IP || header.cmsg_level == IPPROTO_IPV6)) continue;
      if (header.cmsg_level == SOL_SOCKET && header.cmsg_type == SCM_RIGHTS) translate_descriptors(call, one);
      one.resize(CMSG_ALIGN(one.size()));
      bytes += one;
    }
  }

  void translate_descriptors(const Call& call, std::string& message) {
    for (size_t at = sizeof(cmsghdr); at + sizeof(int) <= message.size(); at += sizeof(int)) {
      int number = 0;
      std::memcpy(&number, &message[at], sizeof number);
      number = passed.emplace_back(call.borrow(number)).get();
      std::memcpy(&message[at], &number, sizeof number);
    }
  }

  std::string bytes;
  std::vector<os::Fd> passed;
};

std::vector<iovec> pieces_of(const Call& call, const msghdr& message) {
  if (message.msg_iovlen > IOV_MAX) fail_call(EMSGSIZE);
  std::vector<iovec> pieces(message.msg_iovlen);
  const std::string bytes = call.bytes_at(address_of(message.msg_iov), pieces.size() * sizeof(iovec));
  std::ranges::copy(bytes, reinterpret_cast<char*>(pieces.data()));
  return pieces;
}

}  // namespace

CallResult Sockets::socket(const Call& call) {
  const int family = call.int_argument(0);
  const int flags = call.int_argument(1);
  const int type = flags & socket_type_bits;
  const int protocol = call.int_argument(2);
  const bool is_confined = family != AF_UNIX && powers_.shares_closed_network();
  // Other protocols have ways to connect that are not system calls of their own.
  if (is_confined && !(type == SOCK_STREAM && (protocol == 0 || protocol == IPPROTO_TCP)) &&
      !(type == SOCK_DGRAM && (protocol == 0 || protocol == IPPROTO_UDP))) {
    return CallResult::failure(EPROTONOSUPPORT);
  }
  if (!powers_.can_borrow && (is_confined || family == AF_UNIX) && type != SOCK_STREAM &&
      type != SOCK_SEQPACKET) {
    if (is_confined) record_.report(Denial::Kind::udp_socket, "");
    return CallResult::failure(EPERM);
  }
  drop_closed_copies();
  os::Fd made(::socket(family, flags | SOCK_CLOEXEC, protocol));
  // A server that listens on every address then still hears only this host. Undoing this takes a capability.
  if (!made || (is_confined && setsockopt(made.get(), SOL_SOCKET, SO_BINDTODEVICE, "lo", 2) != 0))
    return CallResult::failure(errno);
  const ino_t inode = os::status_of(made).st_ino;
  record_.add_own(SharedRecord::Resource::socket, inode);
  const int number = call.lend(made, (flags & SOCK_CLOEXEC) != 0);
  if (!powers_.can_borrow)
    kept_[inode] = {std::move(made), concat("/proc/", call.status_field("Tgid").value_or(0), "/fd/", number)};
  return CallResult::of(number);
}

/// A pair of this type keeps messages apart as datagrams do, but ignores any address that it is given.
CallResult Sockets::socketpair(const Call& call) {
  const int flags = call.int_argument(1) & ~socket_type_bits;
  std::array<int, 2> numbers{};
  if (::socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | flags, 0, numbers.data()) != 0)
    return CallResult::failure(errno);
  const std::array ends{os::Fd(numbers[0]), os::Fd(numbers[1])};
  for (size_t end = 0; end < ends.size(); ++end)
    numbers[end] = call.lend(ends[end], (flags & SOCK_CLOEXEC) != 0);
  call.write_at(call.argument(3), {reinterpret_cast<const char*>(numbers.data()), sizeof numbers});
  return {};
}

CallResult Sockets::listen(const Call& call) {
  kept_.erase(inode_at(call.path_of_descriptor(call.int_argument(0))));
  return CallResult::proceed();
}

CallResult Sockets::connect(const Call& call) {
  os::Fd copy = copy_of(call, call.int_argument(0));
  if (!copy) return CallResult::failure(EISCONN);
  const BorrowedSocket socket(std::move(copy));
  const Destination destination =
      destinations_.judge(call, socket, call.argument(1), static_cast<socklen_t>(call.argument(2)));
  if (destination.error != 0) return CallResult::failure(destination.error);
  if (destination.relayed) {
    const bool is_connected =
        destination.relayed->kind == CallResult::Kind::result && destination.relayed->value == 0;
    if (is_connected) kept_.erase(os::status_of(socket.fd).st_ino);
    return *destination.relayed;
  }
  // The kernel's own wait can be interrupted and ours can't, so the kernel makes the call if every address is
  // safe.
  const bool is_safe_anywhere = socket.family != AF_UNIX && !destination.is_changed &&
                                (powers_.has_own_network() || powers_.reaches_host_sockets ||
                                 (powers_.reaches_network && socket.type != SOCK_STREAM));
  if (powers_.can_borrow && is_safe_anywhere && is_alone(call)) return CallResult::proceed();

  const auto attempt = [&] {
    return CallResult::of(::connect(socket.fd.get(), destination.get(), destination.size()));
  };
  const int flags = fcntl(socket.fd.get(), F_GETFL);
  fcntl(socket.fd.get(), F_SETFL, flags | O_NONBLOCK);
  CallResult reply = attempt();
  // On loopback the handshake is over by now, and a second call gives its outcome.
  if ((flags & O_NONBLOCK) == 0 && reply.value == -EINPROGRESS) reply = attempt();
  fcntl(socket.fd.get(), F_SETFL, flags);
  if ((flags & O_NONBLOCK) == 0 && (reply.value == -EALREADY || reply.value == -EAGAIN))
    return wait_or_fail(call, socket, reply.value == -EAGAIN ? EAGAIN : EINPROGRESS);
  // Our copy would keep the connection open after the caller has closed it.
  if (socket.type != SOCK_DGRAM && (reply.value == 0 || reply.value == -EINPROGRESS))
    kept_.erase(os::status_of(socket.fd).st_ino);
  return reply;
}

CallResult Sockets::send(const Call& call) {
  const BorrowedSocket socket(call.borrow(call.int_argument(0)));
  const int flags = call.int_argument(call.number() == SYS_sendmsg ? 2 : 3);
  if ((flags & MSG_FASTOPEN) != 0 && !powers_.has_own_network()) return CallResult::failure(EOPNOTSUPP);
  const bool takes_addresses = socket.type == SOCK_DGRAM && socket.family != AF_NETLINK;
  const bool goes_anywhere = socket.is_internet() && powers_.reaches_network;
  if ((!takes_addresses || goes_anywhere) && is_alone(call)) return CallResult::proceed();

  if (call.number() == SYS_sendto) {
    const auto pointer = [&](size_t index) { return std::bit_cast<void*>(call.argument(index)); };
    const msghdr message{.msg_name = pointer(4), .msg_namelen = static_cast<socklen_t>(call.argument(5))};
    return send_message(call, socket, message, {{pointer(1), call.argument(2)}}, flags);
  }
  // sendmmsg may send fewer messages than it was given, so it sends one.
  const bool is_batch = call.number() == SYS_sendmmsg;
  if (is_batch && call.int_argument(2) == 0) return {};
  const auto message = call.value_at<msghdr>(call.argument(1));
  const CallResult reply = send_message(call, socket, message, pieces_of(call, message), flags);
  if (!is_batch || reply.kind != CallResult::Kind::result || reply.value < 0) return reply;
  const auto size = static_cast<unsigned>(reply.value);
  call.write_at(call.argument(1) + offsetof(mmsghdr, msg_len),
                {reinterpret_cast<const char*>(&size), sizeof size});
  return CallResult::of(1);
}

CallResult Sockets::send_message(const Call& call, const BorrowedSocket& socket, const msghdr& message,
                                 const std::vector<iovec>& pieces, int flags) {
  Destination destination;
  if (message.msg_name && message.msg_namelen > 0) {
    destination = destinations_.judge(call, socket, address_of(message.msg_name), message.msg_namelen);
    if (destination.error != 0) return CallResult::failure(destination.error);
  }
  std::string data;
  for (const iovec& piece : pieces)
    data += call.bytes_at(address_of(piece.iov_base), std::min(piece.iov_len, largest_message - data.size()));
  Control control(call, message, !powers_.shares_closed_network());
  iovec body{data.data(), data.size()};
  const msghdr ours{.msg_name = destination.address.empty() ? nullptr : destination.address.data(),
                    .msg_namelen = destination.size(),
                    .msg_iov = &body,
                    .msg_iovlen = 1,
                    .msg_control = control.bytes.empty() ? nullptr : control.bytes.data(),
                    .msg_controllen = control.bytes.size()};
  const CallResult reply =
      CallResult::of(sendmsg(socket.fd.get(), &ours, (flags & ~MSG_ZEROCOPY) | MSG_DONTWAIT | MSG_NOSIGNAL));
  if (reply.value == -EAGAIN && (flags & MSG_DONTWAIT) == 0 && blocks(socket))
    return wait_or_fail(call, socket, EAGAIN);
  if (reply.value == -EPIPE && (flags & MSG_NOSIGNAL) == 0 && call.is_waiting())
    syscall(SYS_tkill, call.thread(), SIGPIPE);
  return reply;
}

CallResult Sockets::clone(const Call& /*call*/) {
  descriptors_are_shared_ = true;
  return CallResult::proceed();
}

os::Fd Sockets::copy_of(const Call& call, int descriptor) const {
  if (powers_.can_borrow) return call.borrow(descriptor);
  const auto kept = kept_.find(inode_at(call.path_of_descriptor(descriptor)));
  return os::Fd(kept == kept_.end() ? -1 : fcntl(kept->second.fd.get(), F_DUPFD_CLOEXEC, 0));
}

/// A copy that outlives the caller's would keep its port taken.
void Sockets::drop_closed_copies() {
  std::erase_if(kept_, [](const auto& kept) { return inode_at(kept.second.callers_name) != kept.first; });
}

/// Whether nobody can put another socket under the caller's descriptor while its call waits.
bool Sockets::is_alone(const Call& call) const {
  return !descriptors_are_shared_ && call.status_field("Threads") == 1;
}

}  // namespace zero::broker
