#include "net/address.hpp"

#include <arpa/inet.h>

#include <array>
#include <cstring>

namespace zero::net {

AddressBytes bytes_in(const Address& address) {
  if (address.storage.ss_family == AF_INET6)
    return reinterpret_cast<const sockaddr_in6*>(&address.storage)->sin6_addr.s6_addr;
  const in_addr& v4 = reinterpret_cast<const sockaddr_in*>(&address.storage)->sin_addr;
  return {reinterpret_cast<const uint8_t*>(&v4), sizeof v4};
}

std::string to_text(const Address& address) {
  std::array<char, INET6_ADDRSTRLEN> text{};
  inet_ntop(address.storage.ss_family, bytes_in(address).data(), text.data(), text.size());
  return text.data();
}

std::optional<Address> parse_address(const std::string& text, uint16_t port) {
  sockaddr_in four{.sin_family = AF_INET, .sin_port = htons(port)};
  sockaddr_in6 six{.sin6_family = AF_INET6, .sin6_port = htons(port)};
  const auto as_address = [](const auto& given) {
    Address address{.size = sizeof given};
    std::memcpy(&address.storage, &given, sizeof given);
    return address;
  };
  if (inet_pton(AF_INET, text.c_str(), &four.sin_addr) == 1) return as_address(four);
  if (inet_pton(AF_INET6, text.c_str(), &six.sin6_addr) != 1) return std::nullopt;
  four.sin_addr.s_addr = six.sin6_addr.s6_addr32[3];
  return IN6_IS_ADDR_V4MAPPED(&six.sin6_addr) ? as_address(four) : as_address(six);
}

bool share_first_bits(AddressBytes one, AddressBytes other, size_t bits) {
  for (size_t bit = 0; bit < bits; ++bit) {
    if ((one[bit / 8] ^ other[bit / 8]) & (0x80 >> bit % 8)) return false;
  }
  return true;
}

}  // namespace zero::net
