#pragma once

#include <optional>

#include "base/error.hpp"
#include "base/text.hpp"
#include "cron/firing.hpp"
#include "os/clock.hpp"
#include "os/environment.hpp"

namespace zero::cron {

/// The command line of `zero cron run`.
struct SchedulerOptions {
  Strings jobs;  ///< ids or names; none for all
  bool once = false;
  std::optional<os::Time> now;  ///< a scheduler that stays up lets its clock run on from here
  bool catch_up = false;
  std::optional<os::Time> skip_before;
  size_t at_once = 8;
  std::function<void(const Firing&)> after_run;  ///< for each run that this very process has made
};

/// Fires what is due, and says so on stdout. Unless `once`, it goes on until a signal ends it.
///
/// Each job runs in a `zero cron run --once ID` of its own, which ends when this process does. So nothing
/// that a job waits for holds up another, and a scheduler that stays up doesn't grow.
Exit run_scheduler(const SchedulerOptions& options, const os::Environment& environment);

}  // namespace zero::cron
