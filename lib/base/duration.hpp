#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace zero {

using Duration = std::chrono::milliseconds;
using namespace std::chrono_literals;

/// "90s", "1.5m", "1h30m", "250ms", "2d", or a bare number of seconds.
std::optional<Duration> parse_duration(std::string_view text);
/// The same, but a bare number is refused: it would be seconds, where days were surely meant.
std::optional<Duration> parse_age(std::string_view text);
constexpr const char* any_age = "a duration with its unit, such as 30d or 12h";

/// "250ms", "1.5s", "2m", "1h".
std::string format_duration(Duration duration);

}  // namespace zero
