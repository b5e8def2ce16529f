#include "protocol/level.hpp"

#include "base/enum_names.hpp"

namespace zero {
namespace {

constexpr EnumNames<Level, 4> level_names{"read", "low", "medium", "high"};

}  // namespace

std::string_view name_of(Level level) {
  return level_names.of(level);
}

std::optional<Level> parse_level(std::string_view name) {
  return name == "member" ? Level::low : level_names.parse(name);  // "member" is the Go program's word
}

std::string flag_for(Level level) {
  return "--auto " + std::string(name_of(level));
}

}  // namespace zero
