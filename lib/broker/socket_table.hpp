#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "os/fd.hpp"

namespace zero::broker {

/// Asks the kernel which sockets of our network namespace wait at an address. Each answer is a list of the
/// sockets' inode numbers, and is empty if the kernel can't say.
class SocketTable {
 public:
  using Inodes = std::vector<uint32_t>;

  /// `file` is the open name of a Unix socket.
  Inodes bound_to_file(const os::Fd& file);
  /// `name` starts with a NUL.
  Inodes bound_to_abstract_name(std::string_view name);
  /// On any address, of IPv4 or IPv6. `protocol` is IPPROTO_TCP or IPPROTO_UDP.
  Inodes bound_to_port(int protocol, uint16_t port);

 private:
  template <typename Request, typename Take>
  bool dump(const Request& request, Take take);
  template <typename Matches>
  Inodes unix_sockets(uint32_t shown, uint16_t attribute, Matches matches);

  os::Fd netlink_;
};

}  // namespace zero::broker
