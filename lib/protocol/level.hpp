#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace zero {

/// What a run may do. Each level includes the ones before it.
enum class Level {
  read,    ///< read the workspace; commands change nothing
  low,     ///< also write the workspace
  medium,  ///< also reach the network
  high,    ///< also destructive commands and the host's Unix sockets
};

/// For an error that says what was expected.
constexpr const char* any_level = "read, low, medium or high";

std::string_view name_of(Level level);
std::optional<Level> parse_level(std::string_view name);
/// As in "--auto low".
std::string flag_for(Level level);

}  // namespace zero
