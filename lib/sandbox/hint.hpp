#pragma once

#include <string>
#include <string_view>

#include "protocol/level.hpp"

namespace zero::sandbox {

/// What in the sandbox may explain a failed command's output, with the flag that lifts it; else "".
std::string hint_for(std::string_view output, Level level, bool has_own_loopback);

}  // namespace zero::sandbox
