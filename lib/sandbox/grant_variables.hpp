#pragma once

#include "protocol/level.hpp"
#include "sandbox/gatekeeper.hpp"

namespace zero::sandbox {

/// Sets what lets programs use their grants with no set-up. `share` makes a file that commands can read.
void set_grant_variables(os::Environment& variables, Gatekeeper& gatekeeper, Level level,
                         const std::function<Path(std::string_view content)>& share);

}  // namespace zero::sandbox
