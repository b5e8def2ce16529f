#pragma once

#include <sys/socket.h>

#include <string>

#include "broker/call.hpp"
#include "broker/relaying.hpp"
#include "broker/rights.hpp"
#include "broker/shared_record.hpp"
#include "broker/socket_table.hpp"

namespace zero::broker {

/// The supervisor's copy of a command's socket.
struct BorrowedSocket {
  explicit BorrowedSocket(os::Fd copy);

  os::Fd fd;
  int family;
  int type;

  bool is_internet() const { return family == AF_INET || family == AF_INET6; }
};

/// An address that has been judged, in a form that can't change its meaning before it is used.
struct Destination {
  int error = 0;                      ///< what the call must fail with, if anything
  std::string address;                ///< a sockaddr
  std::optional<CallResult> relayed;  ///< how the call ends, if the gatekeeper has taken the connection
  bool is_changed = false;            ///< `address` is not the one that was asked for
  os::Fd file;                        ///< what the address of a Unix socket leads to

  const sockaddr* get() const { return reinterpret_cast<const sockaddr*>(address.data()); }
  socklen_t size() const { return static_cast<socklen_t>(address.size()); }
};

struct PeerAddress {
  std::string host;
  uint16_t port;
  bool is_loopback;  ///< the address of all zeros means this host too
};

/// Tells a run's own sockets from the host's, by who made the socket that waits at an address.
class Destinations {
 public:
  Destinations(const SupervisorRights& powers, SharedRecord& record)
      : powers_(powers), record_(record), relaying_(powers) {}

  /// Reads the caller's sockaddr, and reports it if it is refused.
  Destination judge(const Call& call, const BorrowedSocket& socket, uint64_t address, size_t size);

 private:
  Destination judge_unix(const Call& call, std::string address);
  Destination judge_internet(const Call& call, const BorrowedSocket& socket, std::string address);
  int refuse(const BorrowedSocket& socket, const PeerAddress& peer, const SocketTable::Inodes& listeners);
  os::Fd granted_socket(const std::string& name, const os::Fd& file) const;
  bool are_own(const SocketTable::Inodes& inodes);

  const SupervisorRights& powers_;
  SharedRecord& record_;
  SocketTable table_;
  Relaying relaying_;
};

}  // namespace zero::broker
