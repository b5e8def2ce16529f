#pragma once

#include "cron/record.hpp"
#include "cron/spec.hpp"
#include "cron/tally.hpp"

namespace zero::cron {

/// The events of `trigger --queue`, which are numbered from 1. See events.hpp.
struct EventQueue {
  int64_t added = 0;
  int64_t taken = 0;
  std::string latest_key;             ///< its digest
  int64_t tries = 0;                  ///< of the event at the head, that came to nothing
  std::optional<Instant> not_before;  ///< when that event is tried again

  int64_t size() const { return added - taken; }
};

/// What a job's metadata.json holds.
struct Job {
  std::string id;
  Spec spec;

  Instant created;
  std::optional<Instant> next;         ///< when the first slot that has not been claimed fires
  Instant planned;                     ///< the moment from which `next` was worked out
  std::optional<Instant> latest_slot;  ///< of all that were ever claimed
  int64_t fire_count = 0;
  int64_t last_run = 0;  ///< the number of the newest record
  /// A run that has started and is not in the history yet. Only the run lock tells whether it is still
  /// running.
  std::optional<RunRecord> claim;
  std::chrono::seconds delay{};  ///< how long after each slot it fires; drawn once from --jitter
  std::string delivered;         ///< for --if-changed, a digest of what the last delivered run saw
  std::string waiting_session;   ///< that run's, if it delivered a request for approval
  EventQueue queue;
  Tally tally;

  /// Its name, or else its id.
  const std::string& label() const { return spec.name.empty() ? id : spec.name; }
  /// --run-now makes the moment of its creation a slot, in the Go program as here.
  bool waits_to_run_now() const { return next && *next <= created && !latest_slot; }
  Zone zone(const os::Environment& environment) const;
  void draw_delay();
  /// Sets `next` for the first slot after `moment`, which for @every is one interval later.
  void plan_from(Instant moment, const os::Environment& environment);
};

Json job_json(const Job& job);
/// Reads ours and the Go program's. Throws an Error that names what is wrong.
Job read_job(std::string id, const Json& object);
/// Extracts only `paused`, `next` and `planned` from a file in our own layout, since full parsing would be
/// most of a tick's cost. Returns nothing for any other layout, or for a job with a claim or a queue.
std::optional<Job> skim_job(std::string_view text);

}  // namespace zero::cron
