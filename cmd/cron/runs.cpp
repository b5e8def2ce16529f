#include <nlohmann/json.hpp>

#include "cron/history.hpp"
#include "inspection.hpp"
#include "os/stdio.hpp"
#include "printing.hpp"
#include "verbs.hpp"

namespace zero::cmd::cron_verbs {
namespace {

constexpr int64_t usual_run_count = 20;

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
    remarks += concat(remarks.empty() ? "" : remarks.ends_with('.') ? " " : "; ", "warning: ", warning);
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

struct ListedRun {
  cron::RunRecord record;
  std::string job_id;
  std::string job_label;
  cron::Zone zone;
};

/// Oldest first.
std::vector<ListedRun> runs_selected(const Arguments& arguments, const os::Environment& environment) {
  const cron::JobStore store(environment);
  const std::string since = arguments.day_or_time("since");
  const bool only_failed = arguments.has("failed");
  const auto count =
      static_cast<size_t>(arguments.count("count", 1).value_or(since.empty() ? usual_run_count : INT64_MAX));
  std::vector<ListedRun> runs;
  const auto take = [&](const cron::Job& job) {
    const cron::Zone zone = job.zone(environment);
    for (cron::RunRecord& record : newest_runs(store, job.id, only_failed ? SIZE_MAX : count)) {
      if ((!only_failed || record.went_wrong()) && os::rfc3339(record.started) >= since)
        runs.push_back({std::move(record), job.id, job.label(), zone});
    }
  };
  for (const std::string& label : arguments.operands()) take(store.get(label));
  if (arguments.operands().empty())
    store.survey(take, [](const std::string&, const std::string& fault) { print_warning(fault); });
  if (arguments.operands().size() != 1)
    std::ranges::stable_sort(runs, {}, [](const ListedRun& run) { return run.record.started; });
  runs.erase(runs.begin(), runs.end() - static_cast<ptrdiff_t>(std::min(count, runs.size())));
  return runs;
}

}  // namespace

Exit runs(const Arguments& arguments, const os::Environment& environment) {
  const bool names_job = arguments.operands().size() != 1;
  Json records = Json::array();
  std::vector<Strings> table{{"RUN", "TIME", "STATUS", "EXIT", "DURATION", "COST", "SESSION", "REASON"}};
  if (names_job) table[0].insert(table[0].begin(), "JOB");
  for (const ListedRun& run : runs_selected(arguments, environment)) {
    records.emplace_back(cron::record_json(run.record, run.job_id))["job"] = run.job_label;
    Strings& row = table.emplace_back(row_of(run.record, run.zone));
    if (names_job) row.insert(row.begin(), run.job_label);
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

}  // namespace zero::cmd::cron_verbs
