#pragma once

#include <sys/socket.h>

#include <cstdint>
#include <optional>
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

/// Nothing unless `text` is an address in its usual spelling. An IPv4 address that IPv6 maps comes out as
/// IPv4.
std::optional<Address> parse_address(const std::string& text, uint16_t port = 0);

/// Both must have that many bits.
bool share_first_bits(AddressBytes one, AddressBytes other, size_t bits);

}  // namespace zero::net
