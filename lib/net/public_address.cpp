#include "net/public_address.hpp"

#include <algorithm>
#include <array>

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
// clang-format on
constexpr AddressBlock global_v6{{0x20}, 3};
constexpr AddressBlock mapped_v4{{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xFF, 0xFF}, 96};
constexpr AddressBlock translated_v4{{0, 0x64, 0xFF, 0x9B}, 96};

}  // namespace

bool is_public(const Address& address) {
  AddressBytes bytes = bytes_in(address);
  if (bytes.size() == 16 && (mapped_v4.holds(bytes) || translated_v4.holds(bytes))) bytes = bytes.last(4);
  const auto holds_it = [&](const AddressBlock& block) { return block.holds(bytes); };
  if (bytes.size() == 4) return std::ranges::none_of(special_v4, holds_it);
  return global_v6.holds(bytes) && std::ranges::none_of(special_v6, holds_it);
}

}  // namespace zero::net
