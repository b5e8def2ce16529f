#pragma once

#include <optional>
#include <string_view>

namespace zero {

/// How hard a model reasons. Each API takes a subset; the wire formats map the rest to the nearest.
enum class Effort { none, minimal, low, medium, high, xhigh, max };

/// For help, and for an error that says what was expected.
constexpr const char* any_effort = "none, minimal, low, medium, high, xhigh or max";

std::string_view name_of(Effort effort);
std::optional<Effort> parse_effort(std::string_view name);

}  // namespace zero
