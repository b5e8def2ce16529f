#include "protocol/level.hpp"

#include <array>

namespace zero {
namespace {

constexpr std::array<std::string_view, 4> names{"read", "low", "medium", "high"};

}  // namespace

std::string_view name_of(Level level) {
  return names.at(static_cast<size_t>(level));
}

std::optional<Level> parse_level(std::string_view name) {
  if (name == "member") return Level::low;  // the Go program's name for it
  for (size_t i = 0; i < names.size(); ++i) {
    if (names[i] == name) return static_cast<Level>(i);
  }
  return std::nullopt;
}

}  // namespace zero
