#pragma once

#include "base/backoff.hpp"
#include "child/exec.hpp"

namespace zero::child {

struct RetryPolicy {
  int64_t attempts;
  Backoff backoff;
  /// Whether a run that ended so is worth another attempt.
  std::function<bool(const RunSummary&)> is_temporary = [](const RunSummary& run) {
    return run.exit == Exit::try_later;
  };
  /// Called before each attempt. It may wait, and may change the launch. It returns false to give up.
  std::function<bool(ExecLaunch&)> before_attempt;
};

/// Runs an agent, and after a temporary failure resumes its session, so that no tool call is made twice. The
/// launch's --timeout, --max-cost and --max-tokens are for all attempts together. `total` is kept up to date
/// before each event is handed on, and has the last attempt's result with the spend of them all.
void run_with_retries(const ExecLaunch& launch, RetryPolicy policy, RunSummary& total,
                      const EventHandler& on_event);

}  // namespace zero::child
