#include "cron/tally.hpp"

#include <nlohmann/json.hpp>

#include "base/backoff.hpp"

namespace zero::cron {
namespace {

/// Reminders come after 1 hour, and then after 4, 16, 64 and 256 more, and from then on every 30 days.
Duration time_between_alerts(int64_t alerts) {
  return Backoff{1h, std::chrono::days(30)}.after(2 * alerts - 1);
}

int exit_of(const RunRecord& record) {
  return static_cast<int>(record.exit.value_or(Exit::failure));
}

std::optional<RunRecord> record_at(const Json& object, std::string_view key) {
  const Json& record = json::member(object, key);
  return record.is_null() ? std::nullopt : std::optional(read_record(record));
}

}  // namespace

void Tally::add(const RunRecord& record) {
  ++runs[std::string(name_of(record.status))];
  if (is_recovery(record)) *this = {runs, last, last_success, last_duration};
  last = record;
  last->warnings.clear();
  if (record.status == RunStatus::ok) last_success = record.started + record.duration.value_or(0ms);
  if (record.status != RunStatus::skipped && record.duration) last_duration = record.duration;
  if (!record.went_wrong()) return;
  if (failures++ == 0) failing_since = record.moment();
  last_failure = last;
}

bool Tally::is_recovery(const RunRecord& record) const {
  if (!last_failure) return false;
  if (record.status == RunStatus::skipped) return last_failure->attempts == 0;
  return record.status == RunStatus::ok || record.status == RunStatus::waiting;
}

bool Tally::is_worth_an_alert(const RunRecord& failure) const {
  if (!alerted_at || !alerted_exits.contains(exit_of(failure))) return true;
  // The absolute difference counts, or a clock that was set back would silence the job.
  return std::chrono::abs(failure.moment() - *alerted_at) >= time_between_alerts(alerts);
}

void Tally::note_alert(const RunRecord& failure) {
  ++alerts;
  alerted_at = failure.moment();
  alerted_exits.insert(exit_of(failure));
}

std::string Tally::failures_shown() const {
  return concat("failed ", count_of(failures, "time"), " since ", utc(failing_since.value_or(Instant())));
}

Json tally_json(const Tally& tally, const std::string& job_id) {
  Json object{{"runs", tally.runs}, {"consecutiveFailures", tally.failures}};
  if (tally.last) object["last"] = record_json(*tally.last, job_id);
  if (tally.last_success) object["lastSuccessAt"] = os::rfc3339(*tally.last_success);
  if (tally.last_duration) object["lastDurationMs"] = tally.last_duration->count();
  if (tally.failing_since) object["failingSince"] = utc(*tally.failing_since);
  if (tally.last_failure) object["lastFailure"] = record_json(*tally.last_failure, job_id);
  if (tally.alerted_at) {
    object.update({{"alerts", tally.alerts},
                   {"alertedAt", utc(*tally.alerted_at)},
                   {"alertedExitCodes", tally.alerted_exits}});
  }
  return object;
}

Tally read_tally(const Json& object) {
  Tally tally{.last = record_at(object, "last"),
              .last_success = os::parse_rfc3339(json::text(object, "lastSuccessAt")),
              .failures = json::count(object, "consecutiveFailures"),
              .failing_since = instant_at(object, "failingSince"),
              .last_failure = record_at(object, "lastFailure"),
              .alerts = json::count(object, "alerts"),
              .alerted_at = instant_at(object, "alertedAt")};
  if (object.contains("lastDurationMs"))
    tally.last_duration = Duration(json::count(object, "lastDurationMs"));
  const Json& runs = json::member(object, "runs");
  for (const auto& entry : runs.items()) tally.runs[entry.key()] = json::count(runs, entry.key());
  for (const Json& exit : json::items(object, "alertedExitCodes")) {
    if (exit.is_number_integer()) tally.alerted_exits.insert(exit.get<int>());
  }
  return tally;
}

}  // namespace zero::cron
