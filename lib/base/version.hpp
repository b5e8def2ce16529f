#pragma once

#include <cstdint>
#include <string_view>

namespace zero {

std::string_view version();

/// Throws an Error (Exit::setup) if `what` was stored in a later version of its format than the one we know.
void refuse_if_newer(std::string_view what, int64_t stored, int64_t known);

}  // namespace zero
