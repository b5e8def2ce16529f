#include <nlohmann/json.hpp>

#include "base/utf8.hpp"
#include "cron/history.hpp"
#include "inspection.hpp"
#include "os/stdio.hpp"
#include "printing.hpp"
#include "verbs.hpp"

namespace zero::cmd::cron_verbs {
namespace {

constexpr size_t excerpt_width = 48;
constexpr int64_t usual_run_count = 20;

std::string_view state_of(const cron::JobStore& store, const cron::Job& job) {
  if (job.spec.paused) return "paused";
  return job.claim && store.is_running(job.id) ? "running" : "active";
}

std::string list_line(const cron::JobStore& store, const cron::Job& job, const mask::Masker& masker) {
  const bool comes = job.next && !job.spec.paused;
  return concat(job.id, " · ", state_of(store, job), " · ", job.spec.expr,
                " (next: ", comes ? os::format_time(*job.next, "%Y-%m-%d %H:%M UTC") : "-", ") · #",
                job.fire_count, " · ", job.spec.name, job.spec.name.empty() ? "" : ": ",
                utf8::one_line(masker.mask(job.spec.prompt), excerpt_width), "\n");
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
      {"directory", or_else(spec.directory, "the scheduler's")},
      {"PATH", spec.path},
      {"provider", spec.provider},
      {"model", spec.model},
      {"level", spec.level ? std::string(name_of(*spec.level)) : ""},
      {"exec flags", join(spec.exec_flags, " ")},
      {"if", spec.condition},
      {"then", spec.then},
      {"on failure", spec.on_failure},
      {"on approval", spec.on_approval},
      {"daily budget", spec.budget_daily ? spec.budget_daily->shown() : ""},
      {"timeout", format_duration(spec.timeout)},
      {"retries", concat(spec.retries, ", the first after ", format_duration(spec.retry_delay))}};
  std::erase_if(rows, [](const Strings& row) { return row[1].empty(); });
  return rows;
}

/// Includes the run in progress, or one that was killed and is not in the history yet.
std::vector<cron::RunRecord> newest_runs(const cron::JobStore& store, const std::string& id, size_t count) {
  // Read in this order, a run that ends meanwhile is found in the log, and one that starts is not reported as
  // dead.
  std::optional<cron::RunRecord> claim = store.get(id).claim;
  const bool running = store.is_running(id);
  std::vector<cron::RunRecord> records =
      cron::RunHistory(store.directory_of(id)).newest(count, print_warning);
  if (!claim || (!records.empty() && records.back().number >= claim->number)) return records;
  if (!running) claim->mark_killed();
  if (records.size() == count) records.erase(records.begin());
  records.push_back(*claim);
  return records;
}

Strings row_of(const cron::RunRecord& record, const cron::Zone& zone) {
  const std::string collapsed =
      record.missed_from ? concat("(for all slots from ", zone.rfc3339(*record.missed_from), ")") : "";
  std::string remarks(trim(concat(record.reason, " ", collapsed)));
  for (const std::string& warning : record.warnings)
    remarks += concat(remarks.empty() ? "" : "; ", "warning: ", warning);
  return {record.number > 0 ? concat(record.number) : "-",
          zone.rfc3339(cron::whole_seconds(record.started)),
          std::string(name_of(record.status)),
          record.exit ? concat(static_cast<int>(*record.exit)) : "-",
          record.duration ? format_duration(*record.duration) : "-",
          record.cost         ? record.cost->shown()
          : record.tokens > 0 ? "unknown"
                              : "-",
          record.session.empty() ? "-" : record.session,
          remarks};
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

Exit runs(const Arguments& arguments, const os::Environment& environment) {
  const cron::JobStore store(environment);
  const cron::Job job = store.get(arguments.operands().front());
  const cron::Zone zone = job.zone(environment);
  Json records = Json::array();
  std::vector<Strings> table{{"RUN", "TIME", "STATUS", "EXIT", "DURATION", "COST", "SESSION", "REASON"}};
  for (const cron::RunRecord& record :
       newest_runs(store, job.id, arguments.count("count", 1).value_or(usual_run_count))) {
    records.push_back(cron::record_json(record, job.id));
    table.push_back(row_of(record, zone));
  }
  const Printer printer(arguments, environment);
  printer.print({{"runs", records}}, masked_table(std::move(table), printer.masker()));
  return Exit::done;
}

Exit logs(const Arguments& arguments, const os::Environment& environment) {
  const cron::JobStore store(environment);
  const cron::Job job = store.get(arguments.operands().front());
  const cron::RunHistory history(store.directory_of(job.id));
  const std::vector<int64_t> answered = history.answered_runs();
  const std::optional<int64_t> wanted = arguments.count("run", 1);
  const int64_t number = wanted.value_or(answered.empty() ? 0 : answered.back());
  const std::optional<std::string> answer = history.answer(number);
  if (!answer) {
    throw Error(concat("job ", job.label(), " has no answer ", wanted ? concat("from run ", number) : "yet",
                       "; see zero cron runs ", job.label()));
  }
  for (const cron::RunRecord& last : newest_runs(store, job.id, 1)) {
    if (wanted || !last.went_wrong()) continue;
    print_warning(
        concat("this is the answer of run ", number, "; run ", last.number, " failed: ", last.reason));
  }
  os::print(arguments.has("json") ? json::pretty({{"run", number}, {"answer", *answer}}) + '\n' : *answer);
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
