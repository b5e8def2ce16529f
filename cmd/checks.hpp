#pragma once

#include "base/error.hpp"
#include "mask/masker.hpp"
#include "service/check.hpp"

namespace zero::cmd {

/// 1 if any failed, or else 75 if a server could not say.
Exit exit_for(const service::Checks& checks);
/// A line for each, and under it its fix; or JSON.
Exit print_checks(const service::Checks& checks, bool as_json, const mask::Masker& masker);

}  // namespace zero::cmd
