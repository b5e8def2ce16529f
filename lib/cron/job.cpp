#include "cron/job.hpp"

#include <nlohmann/json.hpp>

namespace zero::cron {
namespace {

/// `opening` starts with a line break, which no JSON string can hold.
std::string_view text_after(std::string_view text, std::string_view opening) {
  const size_t at = text.rfind(opening);
  return at == npos ? "" : cut(text.substr(at + opening.size()), '"').first;
}

}  // namespace

Zone Job::zone(const os::Environment& environment) const {
  return spec.zone.empty() ? Zone::here(environment) : Zone(spec.zone);
}

void Job::plan_from(Instant moment, const os::Environment& environment) {
  planned = moment;
  next = Schedule(spec.expression(), zone(environment), moment).after(moment);
}

Json job_json(const Job& job) {
  Json object = spec_json(job.spec);
  object.update({{"version", format_version},
                 {"id", job.id},
                 {"createdAt", utc(job.created)},
                 {"plannedAt", utc(job.planned)},
                 {"fireCount", job.fire_count},
                 {"lastRun", job.last_run}});
  if (job.next) object["nextRunAt"] = utc(*job.next);
  if (job.latest_slot) object["latestSlot"] = utc(*job.latest_slot);
  if (job.claim) object["claim"] = record_json(*job.claim, job.id);
  return object;
}

Job read_job(std::string id, const Json& object) {
  check_version(object);
  Job job{.id = std::move(id),
          .spec = read_spec(object, {"version", "id", "createdAt", "plannedAt", "fireCount", "lastRun",
                                     "nextRunAt", "latestSlot", "claim"}),
          .created = instant_at(object, "createdAt").value_or(Instant()),
          .next = instant_at(object, "nextRunAt"),
          .planned = instant_at(object, "plannedAt").value_or(Instant()),
          .latest_slot = instant_at(object, "latestSlot"),
          .fire_count = json::count(object, "fireCount")};
  job.last_run = json::count(object, "lastRun", job.fire_count);
  if (json::member(object, "version").is_null()) job.spec.day_rule = DayRule::go_program;
  if (const Json& claim = json::member(object, "claim"); !claim.is_null()) job.claim = read_record(claim);
  return job;
}

std::optional<Job> skim_job(std::string_view text) {
  const std::string_view status = text_after(text, "\n  \"status\": \"");
  const std::optional<os::Time> next = os::parse_rfc3339(text_after(text, "\n  \"nextRunAt\": \""));
  const std::optional<os::Time> planned = os::parse_rfc3339(text_after(text, "\n  \"plannedAt\": \""));
  if (!next || !planned || contains(text, "\"claim\"") || contains(text, "/*")) return std::nullopt;
  return Job{.spec = {.paused = status == "paused"},
             .next = whole_seconds(*next),
             .planned = whole_seconds(*planned)};
}

}  // namespace zero::cron
