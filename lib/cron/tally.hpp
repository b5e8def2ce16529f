#pragma once

#include <map>
#include <set>

#include "cron/record.hpp"

namespace zero::cron {

/// What a job's history adds up to. It is stored with the job, so that a listing reads no log and the counts
/// outlast the records that retention removes.
struct Tally {
  std::map<std::string, int64_t> runs;  ///< by the name of their status
  std::optional<RunRecord> last;        ///< without its warnings
  std::optional<os::Time> last_success;
  std::optional<Duration> last_duration;  ///< of the last run that was not skipped

  // The present run of failures.
  int64_t failures = 0;
  std::optional<Instant> failing_since;
  std::optional<RunRecord> last_failure;
  int64_t alerts = 0;  ///< how often it has been reported
  std::optional<Instant> alerted_at;
  std::set<int> alerted_exits;

  void add(const RunRecord& record);
  /// Whether the run ends a run of failures. A skipped one says nothing about a fault of the agent's.
  bool is_recovery(const RunRecord& record) const;
  /// For --quiet-repeats: whether this failure is the first, of a new kind, or due for a reminder.
  bool is_worth_an_alert(const RunRecord& failure) const;
  void note_alert(const RunRecord& failure);
  /// "failed 3 times since 2026-12-31T09:00:00Z".
  std::string failures_shown() const;
};

Json tally_json(const Tally& tally, const std::string& job_id);
Tally read_tally(const Json& object);

}  // namespace zero::cron
