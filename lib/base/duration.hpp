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
/// "250ms", "1.5s", "2m", "1h".
std::string format_duration(Duration duration);

}  // namespace zero
