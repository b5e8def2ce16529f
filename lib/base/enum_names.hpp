#pragma once

#include <array>
#include <optional>
#include <string_view>

namespace zero {

/// The names of an enum's values, in their order.
template <typename Enum, size_t count>
struct EnumNames {
  std::array<std::string_view, count> names;

  std::string_view of(Enum value) const { return names.at(static_cast<size_t>(value)); }

  std::optional<Enum> parse(std::string_view name) const {
    for (size_t i = 0; i < count; ++i) {
      if (names[i] == name) return static_cast<Enum>(i);
    }
    return std::nullopt;
  }
};

}  // namespace zero
