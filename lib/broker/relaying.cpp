#include "broker/relaying.hpp"

#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>

#include "broker/destinations.hpp"
#include "broker/errand.hpp"
#include "os/wait.hpp"

namespace zero::broker {
namespace {

/// A handshake on loopback takes no time, and nor does the gatekeeper's answer for a host nearby.
constexpr Duration moment = 1ms;

std::string loopback_address(int family, uint16_t port) {
  const sockaddr_in four{
      .sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
  sockaddr_in6 six{.sin6_family = AF_INET6, .sin6_port = htons(port)};
  six.sin6_addr.s6_addr32[2] = htonl(0xFFFF);
  six.sin6_addr.s6_addr32[3] = four.sin_addr.s_addr;
  return family == AF_INET ? std::string(reinterpret_cast<const char*>(&four), sizeof four)
                           : std::string(reinterpret_cast<const char*>(&six), sizeof six);
}

/// The port is at the same place in both families.
uint16_t port_of(const os::Fd& socket) {
  sockaddr_in6 address{};
  socklen_t size = sizeof address;
  getsockname(socket.get(), reinterpret_cast<sockaddr*>(&address), &size);
  return ntohs(address.sin6_port);
}

os::Fd bound_to_loopback(int type) {
  os::Fd made(socket(AF_INET, type | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
  const std::string address = loopback_address(AF_INET, 0);
  if (!made || bind(made.get(), reinterpret_cast<const sockaddr*>(address.data()), sizeof(sockaddr_in)) != 0)
    fail_call(errno);
  return made;
}

/// If the host's congestion control paces packets, as BBR does, it sets a timer for each, which on loopback
/// only costs time. Pacing outlives a later change, so this comes before the handshake. Reno is always there.
void avoid_pacing(const os::Fd& socket) {
  constexpr std::string_view reno = "reno";
  setsockopt(socket.get(), IPPROTO_TCP, TCP_CONGESTION, reno.data(), reno.size());
}

/// Connects `socket`, and sends the other end to the gatekeeper.
CallResult hand_over(const BorrowedSocket& socket, const os::Fd& errand) {
  const os::Fd listener = bound_to_loopback(SOCK_STREAM);
  avoid_pacing(listener);
  avoid_pacing(socket.fd);
  if (listen(listener.get(), SOMAXCONN) != 0) fail_call(errno);
  const Destination ours{0, loopback_address(socket.family, port_of(listener))};
  const int flags = fcntl(socket.fd.get(), F_GETFL);
  fcntl(socket.fd.get(), F_SETFL, flags | O_NONBLOCK);
  CallResult result = CallResult::of(connect(socket.fd.get(), ours.get(), ours.size()));
  if (result.value == -EINPROGRESS && os::wait_writable(socket.fd.get(), os::Deadline::after(100 * moment)))
    result = CallResult::of(connect(socket.fd.get(), ours.get(), ours.size()));
  fcntl(socket.fd.get(), F_SETFL, flags);
  if (result.value != 0) return result;
  // Without namespaces, any process on the host could have been quicker.
  while (os::wait_readable(listener.get(), os::Deadline::after(100 * moment))) {
    sockaddr_in peer{};
    socklen_t size = sizeof peer;
    const os::Fd other_end(
        accept4(listener.get(), reinterpret_cast<sockaddr*>(&peer), &size, SOCK_CLOEXEC | SOCK_NONBLOCK));
    if (!other_end) break;
    if (ntohs(peer.sin_port) != port_of(socket.fd) || ntohl(peer.sin_addr.s_addr) != INADDR_LOOPBACK)
      continue;
    os::send_descriptor(errand, other_end);
    return {};
  }
  return CallResult::failure(ECONNABORTED);
}

}  // namespace

std::optional<CallResult> Relaying::connect(const Call& call, const BorrowedSocket& socket,
                                            const std::string& host, uint16_t port) {
  std::erase_if(dialling_, [](const auto& one) { return !one.second.first.is_waiting(); });
  const bool is_new = !dialling_.contains(call.id());
  if (is_new) {
    const Errand errand{Errand::Kind::connect, {host, concat(port)}, powers_.reaches_network};
    dialling_.try_emplace(call.id(), call, errand.send(powers_.gatekeeper));
  }
  if (!os::wait_readable(dialling_.at(call.id()).second.get(), os::Deadline::after(is_new ? moment : 0ms)))
    return CallResult::later();
  const os::Fd errand = std::move(dialling_.extract(call.id()).mapped().second);
  const std::string answer = os::receive_packet(errand.get()).bytes;
  if (answer.starts_with(Errand::not_granted)) return std::nullopt;
  if (answer.empty() || answer.front() != 0)
    return CallResult::failure(answer.empty() ? ENETUNREACH : answer.front());
  return hand_over(socket, errand);
}

CallResult Relaying::connect_to_name_service(const BorrowedSocket& socket) const {
  return hand_over(socket, Errand{Errand::Kind::dns_stream}.send(powers_.gatekeeper));
}

std::string Relaying::name_service_address(int family) {
  if (!name_service_) {
    const os::Fd socket = bound_to_loopback(SOCK_DGRAM);
    name_service_port_ = port_of(socket);
    name_service_ = Errand{Errand::Kind::dns_datagrams}.send(powers_.gatekeeper);
    os::send_descriptor(name_service_, socket);
  }
  return loopback_address(family, name_service_port_);
}

}  // namespace zero::broker
