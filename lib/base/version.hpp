#pragma once

#include <string_view>

namespace zero {

std::string_view version();

}  // namespace zero
