#pragma once

#include <sys/socket.h>

#include <cstdint>
#include <span>
#include <string>

namespace zero::net {

/// An IP address and a port.
struct Address {
  sockaddr_storage storage;
  socklen_t size;
};

/// Those of the IP address alone: 4 or 16, in network order.
using AddressBytes = std::span<const uint8_t>;
AddressBytes bytes_in(const Address& address);

/// "127.0.0.1", "::1".
std::string to_text(const Address& address);

/// Both must have that many bits.
bool share_first_bits(AddressBytes one, AddressBytes other, size_t bits);

}  // namespace zero::net
