#pragma once

#include <optional>

#include "base/text.hpp"
#include "cron/job.hpp"
#include "os/clock.hpp"
#include "os/environment.hpp"

namespace zero::cron {

/// Whether scheduled jobs are being run.
struct Health {
  size_t active = 0;
  size_t paused = 0;
  size_t scheduled = 0;          ///< of the active ones, those that have a slot to come or an event queued
  std::vector<Job> failing;      ///< the active jobs with a failure that no later run has made good
  Strings broken;                ///< for each job file that can't be used, a line that names it and says why
  Strings overdue;               ///< the active jobs whose slot passed minutes ago, and that are not running
  bool scheduler_is_up = false;  ///< a `zero cron run` without --once holds its lock
  std::optional<os::Time> last_tick;  ///< when a scheduler of either kind last looked at all jobs
  std::string scheduler_version;      ///< of that scheduler; empty for one too old to say

  /// Whether a scheduler of either kind is at work.
  bool is_ticking() const { return scheduler_is_up || last_tick > os::now() - 3min; }
};

/// Only reads. With no home directory, or no jobs, the counts are 0.
Health health(const os::Environment& environment);

}  // namespace zero::cron
