#include <nlohmann/json.hpp>

#include "attach/memory.hpp"
#include "base/utf8.hpp"
#include "inspection.hpp"
#include "os/stdio.hpp"
#include "printing.hpp"
#include "verbs.hpp"

namespace zero::cmd::cron_verbs {
namespace {

constexpr size_t excerpt_width = 48;

std::string_view state_of(const cron::JobStore& store, const cron::Job& job) {
  if (job.spec.paused) return "paused";
  if (job.claim && store.is_running(job.id)) return "running";
  return job.tally.failures > 0 ? "failing" : "active";
}

/// "ok 2026-12-31 09:00 UTC", or "failed (exit 3) 2026-12-31 09:00 UTC, 12 failures in a row".
std::string last_result_of(const cron::Tally& tally) {
  if (!tally.last) return "none";
  const cron::RunRecord& last = *tally.last;
  return concat(name_of(last.status),
                last.went_wrong() && last.exit ? concat(" (exit ", static_cast<int>(*last.exit), ")") : "",
                os::format_time(last.started, " %Y-%m-%d %H:%M UTC"),
                tally.failures > 0 ? concat(", ", count_of(tally.failures, "failure"), " in a row") : "");
}

std::string list_line(const cron::JobStore& store, const cron::Job& job, const mask::Masker& masker) {
  const bool comes = job.next && !job.spec.paused;
  return concat(job.id, " · ", state_of(store, job), " · ", job.spec.expr,
                " (next: ", comes ? os::format_time(*job.next, "%Y-%m-%d %H:%M UTC") : "-", ") · #",
                job.fire_count, " · ", job.spec.name, job.spec.name.empty() ? "" : ": ",
                utf8::one_line(masker.mask(job.spec.prompt), excerpt_width),
                " · last: ", last_result_of(job.tally),
                job.queue.size() > 0 ? concat(" · ", job.queue.size(), " queued") : "", "\n");
}

std::vector<Strings> rows_of(const cron::JobStore& store, const cron::Job& job,
                             const os::Environment& environment) {
  const cron::Spec& spec = job.spec;
  const auto or_else = [](const std::string& text, const char* otherwise) {
    return text.empty() ? otherwise : text;
  };
  std::vector<Strings> rows{
      {"id", job.id},
      {"name", spec.name},
      {"status", std::string(state_of(store, job))},
      {"schedule",
       spec.expr + (spec.day_rule == cron::DayRule::vixie ? "" : " (as the Go program reads it)")},
      {"zone", or_else(spec.zone, "the scheduler's")},
      {"next run", spec.paused ? "" : next_run_of(job, environment)},
      {"fired", count_of(job.fire_count, "time")},
      {"last run", last_result_of(job.tally)},
      {"last failure", job.tally.last_failure ? job.tally.last_failure->reason : ""},
      {"queued", job.queue.size() > 0 ? count_of(job.queue.size(), "event") : ""},
      {"jitter",
       spec.jitter > 0ms ? concat(format_duration(spec.jitter), "; here ", format_duration(job.delay)) : ""},
      {"directory", or_else(spec.directory, "the scheduler's")},
      {"PATH", spec.path},
      {"provider", spec.provider},
      {"model", spec.model},
      {"level", spec.level ? std::string(name_of(*spec.level)) : ""},
      {"exec flags", join(spec.exec_flags, " ")},
      {"if", spec.condition},
      {"if changed", spec.if_changed ? "yes" : ""},
      {"remember", spec.remembers ? "yes" : ""},
      {"then", spec.then},
      {"on failure", spec.on_failure},
      {"quiet repeats", spec.quiet_repeats ? "yes" : ""},
      {"on approval", spec.on_approval},
      {"daily budget", spec.budget_daily ? spec.budget_daily->shown() : ""},
      {"timeout", format_duration(spec.timeout)},
      {"retries", concat(spec.retries, ", the first after ", format_duration(spec.retry_delay))}};
  std::erase_if(rows, [](const Strings& row) { return row[1].empty(); });
  return rows;
}

void refuse_secrets(const Json& exported, const mask::Masker& masker) {
  for (const auto& [key, value] : exported.items()) {
    if (masker.find(value.is_string() ? value.get<std::string>() : json::dump(value)).empty()) continue;
    throw Error(Exit::usage,
                concat("the '", key, "' of job ", json::text(exported, "name"),
                       " holds what looks like a secret; move it to a file, or pass --with-secrets"));
  }
}

}  // namespace

Exit list(const Arguments& arguments, const os::Environment& environment) {
  const cron::JobStore store(environment);
  const Printer printer(arguments, environment);
  Json listing{{"jobs", Json::array()}, {"broken", Json::array()}};
  std::string lines;
  const auto take = [&](const cron::Job& job) {
    listing["jobs"].push_back(job_and_state(store, job));
    lines += list_line(store, job, printer.masker());
  };
  store.survey(take, [&](const std::string& id, const std::string& fault) {
    listing["broken"].push_back({{"id", id}, {"error", fault}});
    print_warning(fault);
  });
  printer.print(listing, lines);
  if (!arguments.has("json") && lines.empty()) os::print_note("No cron jobs; see zero cron add --help");
  return Exit::done;
}

Exit show(const Arguments& arguments, const os::Environment& environment) {
  const cron::JobStore store(environment);
  const cron::Job job = store.get(arguments.operands().front());
  const Printer printer(arguments, environment);
  const std::string table = masked_table(rows_of(store, job, environment), printer.masker());
  printer.print(job_and_state(store, job), concat(table, "\n", job.spec.prompt, "\n"));
  return Exit::done;
}

Exit memory(const Arguments& arguments, const os::Environment& environment) {
  const cron::JobStore store(environment);
  const cron::Job job = store.get(arguments.operands().front());
  const Printer printer(arguments, environment);
  const Path file = store.memory_file(job.id);
  if (arguments.has("clear")) {
    // A run would put back what it was given.
    const std::optional<os::Lock> lock = store.try_run_lock(job.id);
    if (!lock)
      throw Error(Exit::try_later,
                  concat("job ", job.label(), " is running; clear it when that run has ended"));
    attach::Memory().write(file);
    store.update(job.id, [](cron::Job& stored) { stored.delivered.clear(); });
    printer.print(attach::Memory().to_json(), concat("Cleared the memory of cron job ", job.label(), ".\n"));
    return Exit::done;
  }
  const attach::Memory kept = attach::Memory::read(file);
  printer.print(kept.to_json(), kept.shown());
  if (kept.shown().empty() && !arguments.has("json"))
    os::print_note(
        concat("Job ", job.label(), job.spec.remembers ? " remembers nothing yet." : " has no --remember."));
  return Exit::done;
}

Exit export_jobs(const Arguments& arguments, const os::Environment& environment) {
  const cron::JobStore store(environment);
  const Printer printer(arguments, environment);
  Strings ids;
  for (const std::string& label : arguments.operands()) ids.push_back(store.resolve(label));
  std::map<std::string, Json> by_name;  // so that the file changes only when a job does
  const auto take = [&](cron::Job& job) {
    job.spec.name = job.label();
    by_name[job.spec.name] = cron::spec_json(job.spec);
    if (!arguments.has("with-secrets")) refuse_secrets(by_name[job.spec.name], printer.masker());
  };
  store.survey(
      take, [](const std::string&, const std::string& fault) { throw Error(Exit::setup, fault); }, ids);
  Json jobs = Json::array();
  for (const auto& [name, job] : by_name) jobs.push_back(job);
  os::print(json::pretty({{"version", cron::format_version}, {"jobs", jobs}}) + '\n');
  return Exit::done;
}

}  // namespace zero::cmd::cron_verbs
