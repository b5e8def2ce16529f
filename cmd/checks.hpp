#pragma once

#include "base/error.hpp"
#include "mask/masker.hpp"
#include "service/check.hpp"

namespace zero::cmd {

/// The exit status is 1 if any check failed, and otherwise 75 if a server gave no verdict.
Exit exit_for(const service::Checks& checks);
/// Prints a line for each check with its fix beneath it, or JSON.
Exit print_checks(const service::Checks& checks, bool as_json, const mask::Masker& masker);

}  // namespace zero::cmd
