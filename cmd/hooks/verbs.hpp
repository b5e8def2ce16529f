#pragma once

#include "command.hpp"

// The verbs of `zero hooks`. Their options and help are in hooks.cpp.
namespace zero::cmd::hook_verbs {

Exit list(const Arguments& arguments, const os::Environment& environment);
Exit log(const Arguments& arguments, const os::Environment& environment);

Exit add(const Arguments& arguments, const os::Environment& environment);
Exit remove(const Arguments& arguments, const os::Environment& environment);
Exit enable(const Arguments& arguments, const os::Environment& environment);
Exit disable(const Arguments& arguments, const os::Environment& environment);

Exit test(const Arguments& arguments, const os::Environment& environment);

}  // namespace zero::cmd::hook_verbs
