#include "cron/job.hpp"

#include <nlohmann/json.hpp>

#include "os/random.hpp"

namespace zero::cron {
namespace {

/// `opening` starts with a line break, which no JSON string can hold.
std::string_view text_after(std::string_view text, std::string_view opening) {
  const size_t at = text.rfind(opening);
  return at == npos ? "" : cut(text.substr(at + opening.size()), '"').first;
}

Json queue_json(const EventQueue& queue) {
  Json object{{"added", queue.added}, {"taken", queue.taken}};
  if (!queue.latest_key.empty()) object["latestKey"] = queue.latest_key;
  if (queue.not_before) object.update({{"tries", queue.tries}, {"notBefore", utc(*queue.not_before)}});
  return object;
}

EventQueue read_queue(const Json& object) {
  return {json::count(object, "added"), json::count(object, "taken"), json::text(object, "latestKey"),
          json::count(object, "tries"), instant_at(object, "notBefore")};
}

}  // namespace

Zone Job::zone(const os::Environment& environment) const {
  return spec.zone.empty() ? Zone::here(environment) : Zone(spec.zone);
}

void Job::plan_from(Instant moment, const os::Environment& environment) {
  planned = moment;
  next = Schedule(spec.expression(), zone(environment), moment).after(moment);
  if (next) *next += delay;
}

void Job::draw_delay() {
  delay = spec.jitter > 0ms ? std::chrono::seconds(os::random_below(spec.jitter / 1s + 1)) : 0s;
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
  if (job.delay > 0s) object["delaySeconds"] = job.delay.count();
  if (!job.delivered.empty()) object["delivered"] = job.delivered;
  if (!job.waiting_session.empty()) object["waitingSession"] = job.waiting_session;
  if (job.queue.added > 0) object["queue"] = queue_json(job.queue);
  if (job.tally.last) object["tally"] = tally_json(job.tally, job.id);
  return object;
}

Job read_job(std::string id, const Json& object) {
  check_version(object);
  Job job{.id = std::move(id),
          .spec = read_spec(object, {"version", "id", "createdAt", "plannedAt", "fireCount", "lastRun",
                                     "nextRunAt", "latestSlot", "claim", "delaySeconds", "delivered",
                                     "waitingSession", "queue", "tally"}),
          .created = instant_at(object, "createdAt").value_or(Instant()),
          .next = instant_at(object, "nextRunAt"),
          .planned = instant_at(object, "plannedAt").value_or(Instant()),
          .latest_slot = instant_at(object, "latestSlot"),
          .fire_count = json::count(object, "fireCount"),
          .delivered = json::text(object, "delivered"),
          .waiting_session = json::text(object, "waitingSession"),
          .queue = read_queue(json::member(object, "queue")),
          .tally = read_tally(json::member(object, "tally"))};
  job.delay =
      std::chrono::seconds(std::min<int64_t>(json::count(object, "delaySeconds"), job.spec.jitter / 1s));
  job.last_run = json::count(object, "lastRun", job.fire_count);
  if (json::member(object, "version").is_null()) job.spec.day_rule = DayRule::go_program;
  if (const Json& claim = json::member(object, "claim"); !claim.is_null()) job.claim = read_record(claim);
  return job;
}

std::optional<Job> skim_job(std::string_view text) {
  const std::string_view status = text_after(text, "\n  \"status\": \"");
  const std::optional<os::Time> next = os::parse_rfc3339(text_after(text, "\n  \"nextRunAt\": \""));
  const std::optional<os::Time> planned = os::parse_rfc3339(text_after(text, "\n  \"plannedAt\": \""));
  if (!next || !planned || contains(text, "\"claim\"") || contains(text, "\"queue\"") || contains(text, "/*"))
    return std::nullopt;
  return Job{.spec = {.paused = status == "paused"},
             .next = whole_seconds(*next),
             .planned = whole_seconds(*planned)};
}

}  // namespace zero::cron
