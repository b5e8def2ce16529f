#pragma once

#include "config/settings.hpp"
#include "cron/alerts.hpp"
#include "cron/store.hpp"

// A slot is claimed by one durable write that advances the job's next time and notes the run. The claiming
// process holds the job's run lock until the run is in the history and the note is gone. So a note whose lock
// is free marks a killed run, which the next holder of the lock records.
namespace zero::cron {

/// The time that counts as now when deciding which jobs are due.
struct Moment {
  Instant now;
  bool is_real = true;                 ///< it is not from --now
  std::optional<Instant> skip_before;  ///< earlier slots are recorded as missed, and not made up for
};

/// Whether fire_if_due() has anything to do for this job, unless it is running.
bool needs_attention(const Job& job, const Moment& moment);

/// A finished run.
struct Firing {
  Job job;
  RunRecord record;
  std::string answer;
  std::string output;          ///< of --then and --on-failure
  std::optional<Alert> alert;  ///< nothing for a failure that --quiet-repeats holds back
};

/// What a run that no slot has started is given.
struct Trigger {
  std::optional<std::string> payload;
  /// The flags that have an earlier run's session go on after an approval.
  std::optional<child::Flags> resumed;
};

/// Runs the job to its end in this process, with its warnings on stderr. Nothing if it is not due, is running
/// elsewhere, or is gone.
std::optional<Firing> fire_if_due(const JobStore& store, const std::string& id, const Moment& moment,
                                  const os::Environment& environment);
/// Runs it now, even if it is paused, and leaves its schedule alone. If it is running, that is an Error with
/// Exit::try_later.
Firing trigger(const JobStore& store, const std::string& id, const os::Environment& environment,
               const Trigger& given);

/// The status of a command that has made this run, which has failed.
Exit exit_for(const RunRecord& failure);

}  // namespace zero::cron
