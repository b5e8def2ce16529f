#pragma once

#include <optional>
#include <string>

#include "base/error.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "cron/zone.hpp"
#include "os/clock.hpp"
#include "protocol/money.hpp"

namespace zero::cron {

/// The version of all stored files, and of what `export` prints. The Go program's files have none.
constexpr int64_t format_version = 1;

enum class RunStatus {
  running,
  ok,
  failed,
  skipped,      ///< --if said no, or nothing new
  missed,       ///< no scheduler was up, and the one that came didn't catch up
  interrupted,  ///< its process was stopped or killed
  waiting,      ///< for a person's approval
};

std::string_view name_of(RunStatus status);

/// The outcome of a slot, or of a `trigger`.
struct RunRecord {
  int64_t number = 0;  ///< counts from 1 in each job; 0 in the Go program's records
  os::Time started;
  std::optional<Instant> slot;
  std::optional<Instant> missed_from;  ///< the slots from this one up to `slot` collapsed into it
  int64_t event = 0;                   ///< the number of the queued event that it is for
  RunStatus status = RunStatus::running;
  bool is_silent = false;  ///< the agent had nothing to report
  std::optional<Exit> exit;
  std::string reason;
  Strings warnings;
  std::optional<Duration> duration;
  int64_t attempts = 0;
  std::string session;
  std::string approval;  ///< the id of the request that it left
  int64_t tokens = 0;
  std::optional<Money> cost;

  bool went_wrong() const { return status == RunStatus::failed || status == RunStatus::interrupted; }
  /// Its slot, or else its start.
  Instant moment() const;
  /// For a claim whose process is gone.
  void mark_killed();
};

Json record_json(const RunRecord& record, const std::string& job_id);
/// Throws an Error for what is no record.
RunRecord read_record(const Json& object);

/// Throws an Error if the object's version is not one that we know.
void check_version(const Json& object);
/// "2026-12-31T09:00:00Z".
std::string utc(Instant instant);
Instant whole_seconds(os::Time time);
/// Nothing if the key is absent, or holds the year 1 that the Go program writes for "never". Throws an Error
/// for anything else that is no time.
std::optional<Instant> instant_at(const Json& object, std::string_view key);

}  // namespace zero::cron
