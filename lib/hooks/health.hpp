#pragma once

#include "hooks/load.hpp"

namespace zero::hooks {

/// The hooks of a canonical `workspace`, with all that would go wrong in a run among its `problems`: a broken
/// file, changed or missing trust, a missing program, an idle matcher. It runs nothing and throws no Error.
Loaded check_health(const Path& workspace, const os::Environment& environment);

/// One for each active hook whose matcher fits nothing, be it one of `more_tools`.
Problems idle_matchers(const Hooks& hooks, const Strings& more_tools);

}  // namespace zero::hooks
