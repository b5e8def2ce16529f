#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace zero {

/// Bytes, from "512M", "1.5G" or "2GiB". Each unit is 1,024 of the one before, and there must be one.
std::optional<int64_t> parse_size(std::string_view text);
/// "512 MiB", "17.6 GiB".
std::string format_size(int64_t bytes);

constexpr const char* any_size = "a size such as 512M or 2G";

}  // namespace zero
