#pragma once

#include "base/path.hpp"
#include "base/text.hpp"
#include "os/environment.hpp"

namespace zero::sandbox {

/// The variables of `environment` that a command may see: those on the allow-list, and those in `passed`.
os::Environment allowed_environment(const os::Environment& environment, const Strings& passed);

/// Sets TMPDIR, and moves there the caches without which some build tools fail, since HOME is read-only.
void point_at_temp_folder(os::Environment& environment, const Path& temp);

}  // namespace zero::sandbox
