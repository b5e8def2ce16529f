#include "net/public_address.hpp"

#include <ifaddrs.h>
#include <netinet/in.h>

#include <algorithm>
#include <array>
#include <cstring>

namespace zero::net {
namespace {

struct AddressBlock {
  std::array<uint8_t, 12> start;
  size_t bits;

  bool holds(AddressBytes address) const { return share_first_bits(address, start, bits); }
};

// From IANA's registries of special-purpose addresses. 168.63.129.16 is how a guest reaches its host on
// Azure.
// clang-format off
constexpr AddressBlock special_v4[]{
  {{0}, 8}, {{10}, 8}, {{100, 64}, 10}, {{127}, 8}, {{168, 63, 129, 16}, 32}, {{169, 254}, 16}, {{172, 16}, 12},
  {{192, 0, 0}, 24}, {{192, 0, 2}, 24}, {{192, 88, 99}, 24}, {{192, 168}, 16}, {{198, 18}, 15},
  {{198, 51, 100}, 24}, {{203, 0, 113}, 24}, {{224}, 3},
};
constexpr AddressBlock special_v6[]{
  {{0x20, 0x01}, 23}, {{0x20, 0x01, 0x0D, 0xB8}, 32}, {{0x20, 0x02}, 16}, {{0x3F, 0xFF}, 20},
};
constexpr AddressBlock metadata_v4[]{
  {{169, 254}, 16}, {{100, 100, 100, 200}, 32}, {{168, 63, 129, 16}, 32}, {{192, 0, 0, 192}, 32},
};
constexpr AddressBlock metadata_v6[]{{{0xFE, 0x80}, 10}, {{0xFD, 0, 0x0E, 0xC2}, 32}, {{0xFD, 0x20, 0, 0xCE}, 32}};
// clang-format on
constexpr AddressBlock global_v6{{0x20}, 3};
constexpr AddressBlock mapped_v4{{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xFF, 0xFF}, 96};
constexpr AddressBlock translated_v4{{0, 0x64, 0xFF, 0x9B}, 96};

constexpr AddressBlock six_to_four{{0x20, 0x02}, 16};

/// The IPv4 address that it wraps, if any; else itself.
AddressBytes unwrapped(const Address& address) {
  const AddressBytes bytes = bytes_in(address);
  if (bytes.size() == 4) return bytes;
  if (six_to_four.holds(bytes)) return bytes.subspan(2, 4);
  return mapped_v4.holds(bytes) || translated_v4.holds(bytes) ? bytes.last(4) : bytes;
}

}  // namespace

bool is_public(const Address& address) {
  AddressBytes bytes = bytes_in(address);
  if (bytes.size() == 16 && (mapped_v4.holds(bytes) || translated_v4.holds(bytes))) bytes = bytes.last(4);
  const auto holds_it = [&](const AddressBlock& block) { return block.holds(bytes); };
  if (bytes.size() == 4) return std::ranges::none_of(special_v4, holds_it);
  return global_v6.holds(bytes) && std::ranges::none_of(special_v6, holds_it);
}

bool is_metadata(const Address& address) {
  const AddressBytes bytes = unwrapped(address);
  const auto holds_it = [&](const AddressBlock& block) { return block.holds(bytes); };
  return bytes.size() == 4 ? std::ranges::any_of(metadata_v4, holds_it)
                           : std::ranges::any_of(metadata_v6, holds_it);
}

bool is_own(const Address& address) {
  const AddressBytes bytes = unwrapped(address);
  const bool is_unspecified = std::ranges::all_of(bytes, [](uint8_t byte) { return byte == 0; });
  bool is_found = is_unspecified || (bytes.size() == 4 && bytes[0] == IN_LOOPBACKNET);
  ifaddrs* interfaces = nullptr;
  if (getifaddrs(&interfaces) != 0) return true;
  for (const ifaddrs* one = interfaces; one; one = one->ifa_next) {
    const int family = one->ifa_addr ? one->ifa_addr->sa_family : AF_UNSPEC;
    if (family != AF_INET && family != AF_INET6) continue;
    Address own{};
    std::memcpy(&own.storage, one->ifa_addr, family == AF_INET ? sizeof(sockaddr_in) : sizeof(sockaddr_in6));
    is_found |= std::ranges::equal(bytes, bytes_in(own));
  }
  freeifaddrs(interfaces);
  return is_found;
}

}  // namespace zero::net
