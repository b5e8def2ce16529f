#pragma once

#include <optional>
#include <string_view>

namespace zero {

/// How hard a model reasons. Each API takes a subset; the wire formats map the rest to the nearest.
enum class Effort { none, minimal, low, medium, high, xhigh, max };

std::string_view name_of(Effort effort);
std::optional<Effort> parse_effort(std::string_view name);

}  // namespace zero
