#pragma once

#include <optional>

#include "base/path.hpp"
#include "base/text.hpp"
#include "os/environment.hpp"

namespace zero::gateway {

struct BridgeOptions {
  bool runs_tasks = true;
  std::optional<Path> workspace;
};

/// The variables that tune a bridge. None of them holds a secret.
Strings tuning_variables();

/// Returns when it is told to stop.
void run_bridge(const BridgeOptions& options, const os::Environment& environment);

}  // namespace zero::gateway
