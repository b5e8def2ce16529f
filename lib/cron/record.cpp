#include "cron/record.hpp"

#include <nlohmann/json.hpp>

#include "base/enum_names.hpp"
#include "base/text.hpp"

namespace zero::cron {
namespace {

constexpr EnumNames<RunStatus, 7> status_names{
    {"running", "ok", "failed", "skipped", "missed", "interrupted", "waiting"}};

}  // namespace

std::string_view name_of(RunStatus status) {
  return status_names.of(status);
}

Instant RunRecord::moment() const {
  return slot.value_or(whole_seconds(started));
}

void RunRecord::mark_killed() {
  if (status != RunStatus::running) return;
  status = RunStatus::interrupted;
  reason = "its process was killed, the host went down, or the disk had no room for its record";
}

Json record_json(const RunRecord& record, const std::string& job_id) {
  Json object{{"version", format_version},
              {"jobId", job_id},
              {"at", os::rfc3339(record.started)},
              {"status", name_of(record.status)}};
  if (record.number > 0) object["run"] = record.number;
  if (record.slot) object["slot"] = utc(*record.slot);
  if (record.missed_from) object["missedFrom"] = utc(*record.missed_from);
  if (record.event > 0) object["event"] = record.event;
  if (record.is_silent) object["nothingToReport"] = true;
  if (record.exit) object["exitCode"] = static_cast<int>(*record.exit);
  if (!record.reason.empty()) object[record.went_wrong() ? "error" : "note"] = record.reason;
  if (!record.warnings.empty()) object["warnings"] = record.warnings;
  if (record.duration) object["durationMs"] = record.duration->count();
  if (!record.approval.empty()) object["approvalId"] = record.approval;
  if (record.attempts > 0) object["attempts"] = record.attempts;
  if (record.tokens > 0) object["totalTokens"] = record.tokens;
  if (record.cost) object["costUsd"] = record.cost->dollars();
  if (!record.session.empty()) {
    object.update({{"sessionId", record.session}, {"sessionTitle", "cron:" + job_id}});
  }
  return object;
}

RunRecord read_record(const Json& object) {
  check_version(object);
  const std::optional<os::Time> started = os::parse_rfc3339(json::text(object, "at"));
  if (!started) throw Error("this is not the record of a run");
  RunRecord record{.number = json::count(object, "run"),
                   .started = *started,
                   .slot = instant_at(object, "slot"),
                   .missed_from = instant_at(object, "missedFrom"),
                   .event = json::count(object, "event"),
                   .is_silent = json::flag(object, "nothingToReport"),
                   .reason = json::text(object, "error") + json::text(object, "note"),
                   .attempts = json::count(object, "attempts"),
                   .session = json::text(object, "sessionId"),
                   .approval = json::text(object, "approvalId"),
                   .tokens = json::count(object, "totalTokens")};
  record.warnings = json::texts(object, "warnings");
  if (object.contains("exitCode")) record.exit = static_cast<Exit>(json::count(object, "exitCode", 1) % 256);
  if (object.contains("durationMs")) record.duration = Duration(json::count(object, "durationMs"));
  if (const Json& cost = json::member(object, "costUsd"); cost.is_number())
    record.cost = Money::from_dollars(cost);
  record.status = status_names.parse(json::text(object, "status"))
                      .value_or(record.exit == Exit::done ? RunStatus::ok : RunStatus::failed);
  return record;
}

void check_version(const Json& object) {
  const Json& version = json::member(object, "version");
  if (version.is_null() || version == format_version) return;
  throw Error(
      concat("it has version ", json::dump(version), ", and this zero reads version ", format_version));
}

std::string utc(Instant instant) {
  return os::format_time(instant, "%Y-%m-%dT%H:%M:%SZ");
}

Instant whole_seconds(os::Time time) {
  return std::chrono::floor<std::chrono::seconds>(time);
}

std::optional<Instant> instant_at(const Json& object, std::string_view key) {
  const std::string& text = json::text(object, key);
  if (const std::optional<os::Time> time = os::parse_rfc3339(text)) return whole_seconds(*time);
  if (json::member(object, key).is_null() || text.starts_with("0001-")) return std::nullopt;
  throw Error(concat(key, " must be a time such as 2026-12-31T09:00:00Z"));
}

}  // namespace zero::cron
