#include "protocol/level.hpp"

#include "base/enum_names.hpp"

namespace zero {
namespace {

constexpr EnumNames<Level, 4> names{"read", "low", "medium", "high"};

}  // namespace

std::string_view name_of(Level level) {
  return names.of(level);
}

std::optional<Level> parse_level(std::string_view name) {
  return name == "member" ? Level::low : names.parse(name);  // "member" is the Go program's word
}

}  // namespace zero
