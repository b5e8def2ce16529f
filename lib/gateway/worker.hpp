#pragma once

#include "gateway/spool.hpp"
#include "os/environment.hpp"
#include "protocol/level.hpp"

namespace zero::gateway {

/// Where the agents of tasks run, and what the owner's may do.
struct Workplace {
  Path folder;
  Level autonomy;
  os::Environment environment;
};

/// Runs the tasks of one tier for ever, one at a time and in the order in which they came.
[[noreturn]] void run_tasks(Tier tier, const Workplace& workplace, Spool& spool, const config::Warn& log);

}  // namespace zero::gateway
