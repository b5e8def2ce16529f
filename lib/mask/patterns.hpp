#pragma once

#include <vector>

#include "mask/input.hpp"

namespace zero::mask {

/// Adds to `found` the secrets that give themselves away by their form, if that form starts in `range`.
/// Returns the end of the range, or the position at which the input starved.
size_t find_patterns(Input input, Span range, Spans& found);
/// Those secrets in a whole text, as views into it.
std::vector<std::string_view> values_of_known_form(std::string_view text);

}  // namespace zero::mask
