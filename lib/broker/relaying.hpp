#pragma once

#include <map>
#include <optional>

#include "broker/call.hpp"
#include "broker/rights.hpp"

namespace zero::broker {

struct BorrowedSocket;

/// Leads a command's connection to the gatekeeper in place of its address. The command's socket is connected
/// on loopback, and the gatekeeper gets the other end; so no socket of the host's network ever enters the
/// sandbox.
class Relaying {
 public:
  explicit Relaying(const SupervisorRights& powers) : powers_(powers) {}

  /// Nothing if no grant has a say in it. The call waits until the host has answered, and so fails as it
  /// would outside.
  std::optional<CallResult> connect(const Call& call, const BorrowedSocket& socket, const std::string& host,
                                    uint16_t port);
  CallResult connect_to_name_service(const BorrowedSocket& socket) const;
  /// The sockaddr at which the name service takes datagrams from a socket of this family.
  std::string name_service_address(int family);

 private:
  const SupervisorRights& powers_;
  std::map<uint64_t, std::pair<Call, os::Fd>> dialling_;  ///< by the id of the call
  os::Fd name_service_;
  uint16_t name_service_port_ = 0;
};

}  // namespace zero::broker
