#include <nlohmann/json.hpp>

#include "config/load.hpp"
#include "cron/events.hpp"
#include "cron/firing.hpp"
#include "cron/health.hpp"
#include "cron/scheduler.hpp"
#include "operand_input.hpp"
#include "os/stdio.hpp"
#include "printing.hpp"
#include "upkeep/retention.hpp"
#include "verbs.hpp"

namespace zero::cmd::cron_verbs {
namespace {

constexpr int64_t usual_time_count = 5;
constexpr int64_t max_time_count = 1'000'000;

std::optional<os::Time> time_given(const Arguments& arguments, std::string_view option) {
  return arguments.parsed(option, os::parse_rfc3339, "a time such as 2026-12-31T09:00:00Z or ...+01:00");
}

/// A run with a session has seen to this itself, but a skipped slot adds to the history too.
void apply_retention_after(const cron::Firing& firing, const os::Environment& environment) {
  if (!firing.record.session.empty()) return;
  try {
    upkeep::apply_retention(config::load_user_file(environment, [](const std::string&) {}), environment, "",
                            print_warning);
  } catch (const Error&) {
    // The run has reported that the config is broken.
  }
}

Exit queue_event(const cron::JobStore& store, const cron::Job& job, const std::string& payload,
                 const Arguments& arguments, const os::Environment& environment) {
  const std::string key = arguments.value("key").value_or("");
  if (arguments.has("key") && trim(key).empty()) throw Error(Exit::usage, "--key is empty");
  const std::optional<int64_t> event = cron::enqueue(store, job.id, payload, key);
  Printer(arguments, environment)
      .print({{"jobId", job.id}, {"queued", event.has_value()}, {"event", event ? Json(*event) : Json()}},
             event ? concat("Queued event ", *event, " for job ", job.label(), ".\n")
                   : concat("Dropped, since job ", job.label(), " has had that key before.\n"));
  if (event && job.spec.paused) {
    print_warning("it waits until you run: zero cron resume " + job.label());
  } else if (event && !cron::Health{.scheduler_is_up = os::Lock::is_held(store.scheduler_lock()),
                                    .last_tick = store.last_tick()}
                           .is_ticking()) {
    print_warning("no scheduler is running, so it waits for zero cron run --once; see zero hatch-install");
  }
  return Exit::done;
}

/// Nothing without --stdin. What is queued is checked now, while its sender can still be told.
std::optional<std::string> payload_given(const Arguments& arguments) {
  if (!arguments.has("stdin")) {
    if (os::has_piped_input())
      print_warning("stdin is not read; pass --stdin to give it to the job, or </dev/null");
    return std::nullopt;
  }
  std::string payload = read_piped_text(cron::max_payload_size);
  if (trim(payload).empty()) print_warning("stdin is empty, so the job gets only its prompt");
  return payload;
}

}  // namespace

Exit run_due(const Arguments& arguments, const os::Environment& environment) {
  cron::SchedulerOptions options{.jobs = arguments.operands(),
                                 .once = arguments.has("once"),
                                 .now = time_given(arguments, "now"),
                                 .catch_up = arguments.has("catch-up"),
                                 .skip_before = time_given(arguments, "skip-before")};
  options.at_once = arguments.count("jobs", 1).value_or(options.at_once);
  if (options.catch_up && options.skip_before)
    throw Error(Exit::usage, "give --catch-up or --skip-before, not both");
  options.after_run = [&](const cron::Firing& firing) { apply_retention_after(firing, environment); };
  return cron::run_scheduler(options, environment);
}

Exit trigger(const Arguments& arguments, const os::Environment& environment) {
  const cron::JobStore store(environment);
  const cron::Job job = store.get(arguments.operands().front());
  const std::optional<std::string> payload = payload_given(arguments);
  if (arguments.has("queue")) return queue_event(store, job, payload.value_or(""), arguments, environment);
  const cron::Firing firing = cron::trigger(store, job.id, environment, {payload});
  apply_retention_after(firing, environment);
  return report_firing(firing);
}

Exit report_firing(const cron::Firing& firing) {
  if (firing.record.status == cron::RunStatus::skipped) print_warning("skipped: " + firing.record.reason);
  if (firing.record.is_silent) print_warning("the agent had nothing to report");
  if (!firing.output.empty()) os::print_note(chomp(firing.output));
  os::print(firing.answer);
  if (firing.record.went_wrong())
    throw Error(cron::exit_for(firing.record),
                concat("job ", firing.job.label(), " failed: ", firing.record.reason));
  if (firing.record.status == cron::RunStatus::waiting) throw Error(Exit::waiting, firing.record.reason);
  return Exit::done;
}

Exit next(const Arguments& arguments, const os::Environment& environment) {
  const cron::Expression expression(arguments.operands().front());
  expression.require_possible();
  if (expression.is_manual())
    throw Error(Exit::usage, "@manual has no times; only zero cron trigger runs such a job");
  const cron::Zone zone =
      arguments.has("tz") ? cron::Zone(*arguments.value("tz")) : cron::Zone::here(environment);
  const int64_t count = arguments.count("count", 1).value_or(usual_time_count);
  if (count > max_time_count) throw Error(Exit::usage, concat("--count takes at most ", max_time_count));
  std::optional<cron::Instant> slot = cron::whole_seconds(time_given(arguments, "from").value_or(os::now()));
  const cron::Schedule schedule(expression, zone, *slot);
  Strings times;
  while (std::ssize(times) < count && (slot = schedule.after(*slot))) times.push_back(zone.rfc3339(*slot));
  if (times.empty()) throw Error(Exit::usage, "that schedule has no more times before the year 2201");
  if (std::ssize(times) < count) print_warning("there are no more before the year 2201");
  os::print(
      (arguments.has("json") ? json::pretty({{"tz", zone.name()}, {"times", times}}) : join(times, "\n")) +
      '\n');
  return Exit::done;
}

}  // namespace zero::cmd::cron_verbs
