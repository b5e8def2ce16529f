#pragma once

#include "gateway/task_queue.hpp"
#include "os/environment.hpp"
#include "protocol/level.hpp"

namespace zero::gateway {

/// Where the agents of tasks run, and what the owner's may do.
struct WorkerContext {
  Path directory;
  Level autonomy;
  os::Environment environment;
};

/// Runs the tasks of one tier for ever, one at a time and in the order in which they came.
[[noreturn]] void run_tasks(Tier tier, const WorkerContext& workplace, TaskQueue& spool,
                            const config::Warn& log);

}  // namespace zero::gateway
