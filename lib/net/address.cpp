#include "net/address.hpp"

#include <arpa/inet.h>

#include <array>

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

bool share_first_bits(AddressBytes one, AddressBytes other, size_t bits) {
  for (size_t bit = 0; bit < bits; ++bit) {
    if ((one[bit / 8] ^ other[bit / 8]) & (0x80 >> bit % 8)) return false;
  }
  return true;
}

}  // namespace zero::net
