#include <nlohmann/json.hpp>

#include "cron/firing.hpp"
#include "cron/scheduler.hpp"
#include "os/stdio.hpp"
#include "printing.hpp"
#include "verbs.hpp"

namespace zero::cmd::cron_verbs {
namespace {

constexpr int64_t usual_time_count = 5;
constexpr int64_t max_time_count = 1'000'000;

std::optional<os::Time> time_given(const Arguments& arguments, std::string_view option) {
  return arguments.parsed(option, os::parse_rfc3339, "a time such as 2026-12-31T09:00:00Z or ...+01:00");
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
  return cron::run_scheduler(options, environment);
}

Exit trigger(const Arguments& arguments, const os::Environment& environment) {
  const cron::JobStore store(environment);
  return report_firing(cron::trigger(store, store.resolve(arguments.operands().front()), environment));
}

Exit report_firing(const cron::Firing& firing) {
  if (firing.record.status == cron::RunStatus::skipped) print_warning("skipped: " + firing.record.reason);
  if (!firing.output.empty()) os::print_note(chomp(firing.output));
  os::print(firing.answer);
  cron::throw_if_failed(firing);
  if (firing.record.status == cron::RunStatus::waiting) throw Error(Exit::waiting, firing.record.reason);
  return Exit::done;
}

Exit next(const Arguments& arguments, const os::Environment& environment) {
  const cron::Expression expression(arguments.operands().front());
  expression.require_possible();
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
