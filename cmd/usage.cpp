#include <unistd.h>
#include <nlohmann/json.hpp>
#include <set>
#include "command.hpp"
#include "config/models.hpp"
#include "inspection.hpp"
#include "model/selection.hpp"
#include "os/stdio.hpp"
#include "session/go_usage.hpp"
#include "usage/policy_ledger.hpp"
#include "usage/report_text.hpp"

namespace zero::cmd {
namespace {

/// In tokens: our own system prompt and tools, and a few lines of task.
constexpr int64_t short_task = 1500;
constexpr size_t table_cells = 64;

// clang-format off
constexpr Option report_options[]{
  {"by",         0, "GROUP", "day (default), month, model, project, job or session", "day month model project job session"},
  {"since",      0, "WHEN",  "from 2026-12-01, today or yesterday on (UTC), or\nfrom 12h or 7d ago"},
  {"until",      0, "WHEN",  "up to and including this day or time"},
  {"days",       0, "N",     "the last N days, today included"},
  {"session",    0, "ID",    "only this session's requests", HintKind::sessions},
  {"session-id", 0, "ID",    "the same", HintKind::sessions},
  {"check",      0, "",      "show the caps; exit 6 if they would refuse a run"},
  {"csv",        0, "",      "print CSV"},
  json_option,
};

constexpr NamePair usage_conflicts[]{
  {"check", "by"}, {"check", "since"}, {"check", "until"}, {"check", "days"}, {"check", "session"},
  {"check", "session-id"}, {"check", "csv"}, {"json", "csv"}, {"session", "session-id"},
};
// clang-format on

void print_damage(const Strings& damage) {
  for (const std::string& sentence : damage) os::print_note("zero: " + sentence);
}

/// A session that was removed still has its spend, under its whole id.
std::string session_named(const session::Store& store, const std::string& name) {
  const Strings ids = store.ids();
  const bool is_stored =
      name == "last" || std::ranges::any_of(ids, [&](const std::string& id) { return id.starts_with(name); });
  return is_stored ? store.resolve(name) : name;
}

usage::ReportQuery question_in(const Arguments& arguments, const session::Store& store) {
  usage::ReportQuery question{
      arguments.parsed("by", usage::parse_grouping, "day, month, model, project, job or session")
          .value_or(usage::Grouping::day),
      arguments.day_or_time("since"), arguments.day_or_time("until")};
  if (const std::optional<int64_t> days = arguments.count("days", 1)) {
    constexpr int64_t all_time = 20'000;
    question.since = std::max(
        question.since, os::format_time(os::now() - std::chrono::days(std::min(*days, all_time) - 1), "%F"));
  }
  if (!question.until.empty() && question.since.substr(0, question.until.size()) > question.until)
    throw Error(Exit::usage, concat("--until is before the start, ", question.since));
  for (const char* option : {"session", "session-id"}) {
    if (arguments.has(option)) question.session = session_named(store, *arguments.value(option));
  }
  return question;
}

void charge_dead_runs(const usage::Ledger& ledger, Strings& damage) {
  try {
    if (ledger.months().empty()) return;
    const os::Lock lock = ledger.lock();
    ledger.collect_reservations();
  } catch (const SystemError& error) {
    damage.push_back(concat("the last requests of killed runs may be missing: ", error.what()));
  }
}

void add_all_spend(usage::Report& report, const session::Store& store, const Inspection& inspection,
                   Strings& damage) {
  const usage::Ledger ledger(inspection.setup().directories.data);
  charge_dead_runs(ledger, damage);
  std::set<std::string> saved_from_go;
  const auto take = [&](const usage::LedgerEntry& entry) {
    report.add(entry);
    if (entry.request.find(':') != npos) saved_from_go.insert(entry.payer.session);
  };
  for (const std::string& month : ledger.months()) {
    if (report.spans(month)) ledger.read(month, 0, take, damage);
  }
  for (const std::string& id : store.ids()) {
    try {
      if (saved_from_go.contains(id)) continue;
      for (const usage::LedgerEntry& entry : session::go_usage(store, id, inspection.settings(), damage))
        report.add(entry);
    } catch (const Error& error) {
      damage.push_back(concat("the session ", id, " is left out: ", error.what()));
    }
  }
}

/// The model that a run would use. A monitor may lack the key that decides this, and then gets the model last
/// used.
std::optional<config::ModelInfo> model_to_check(const setup::Setup& setup, const usage::CapUsage& standing) {
  try {
    return model::select(setup.settings, setup.environment, {.trusts_project = setup.trust.allows("config")})
        .model;
  } catch (const Error&) {
    return standing.latest_model.empty()
               ? std::nullopt
               : std::optional(config::find_model(setup.settings, standing.latest_model));
  }
}

void print_caps(const usage::CapUsage& standing, const Inspection& inspection) {
  Json caps = Json::array();
  std::vector<Strings> lines;
  for (const usage::CapUsage::Line& line : standing.lines()) {
    caps.push_back({{"name", line.cap.name},
                    {"cap", line.cap.amount.dollars()},
                    {"spent", line.spent.dollars()},
                    {"reserved", line.reserved.dollars()},
                    {"unpricedRequests", line.unpriced}});
    lines.push_back(
        {line.shown() + (line.unpriced > 0
                             ? concat(", besides ", count_of(line.unpriced, "request"), " of unknown cost")
                             : "")});
  }
  if (lines.empty()) lines.push_back({"No cap is set; see \"budget\" in zero-usage(1)."});
  inspection.print({{"caps", caps}}, lines);
}

Exit check_caps(const Inspection& inspection) {
  usage::CapUsage standing(usage::configured_caps(inspection.settings()));
  const usage::Ledger ledger(inspection.setup().directories.data);
  const std::string today = os::format_time(os::now(), "%F");
  if (!standing.lines().empty()) try {
      standing.update(ledger, today, {});  // the long read, with no one kept waiting
      const os::Lock lock = ledger.lock();
      ledger.size_of(today.substr(0, 7));
      standing.update(ledger, today, ledger.collect_reservations());
    } catch (const SystemError& error) {
      throw Error(Exit::setup, concat("the caps cannot be held without the ledger: ", error.what()));
    }
  usage::count_policy_ledger(standing, today);
  print_damage(standing.damage);
  print_caps(standing, inspection);
  const std::optional<config::ModelInfo> model =
      standing.lines().empty() ? std::nullopt : model_to_check(inspection.setup(), standing);
  if (!model) return Exit::done;
  if (!model->price)
    throw Error(Exit::setup, concat("the caps need a price, and that of ", model->id, " is unknown"));
  if (standing.output_that_fits(usage::costliest_prompt(short_task, *model->price), *model->price, false) <
      usage::smallest_useful_output)
    throw standing.exhausted();
  return Exit::done;
}

Exit report(const Arguments& arguments, const os::Environment& environment) {
  if (!arguments.operands().empty() && arguments.operands()[0] != "report") {
    throw Error(Exit::usage, concat("unexpected argument '", arguments.operands()[0], "'; see --help"));
  }
  const Inspection inspection(arguments, environment);
  if (arguments.has("check")) return check_caps(inspection);
  const session::Store store(inspection.setup().directories.data);
  const usage::ReportQuery question = question_in(arguments, store);
  usage::Report sums(question);
  Strings damage;
  add_all_spend(sums, store, inspection, damage);
  if (!question.session.empty() && sums.total().requests == 0) store.resolve(question.session);
  const size_t columns = os::is_terminal(STDOUT_FILENO) ? os::terminal_columns(STDOUT_FILENO) : 0;
  const size_t bar_cells =
      columns == 0 ? 0 : std::clamp<size_t>(columns - std::min(columns, table_cells), 8, 30);
  os::print(arguments.has("json")  ? usage::as_json(sums)
            : arguments.has("csv") ? usage::as_csv(sums)
                                   : usage::as_table(sums, bar_cells));
  print_damage(damage);
  return Exit::done;
}

}  // namespace

extern const Command usage_command{
    .name = "usage",
    .summary = "show what was spent, and check the caps",
    .syntax =
        {.usage = "usage [report] [OPTION...]",
         .description =
             R"(Sums the ledger, which has a record for each request of each run. "saved" is what the provider's
cache saved. To cap all runs together, put this in the config, in dollars:
  {"budget": {"daily": 5, "monthly": 100}})",
         .options = report_options,
         .examples = "zero usage --days 7\nzero usage --by job --since 2026-12-01 --csv\nzero usage --check "
                     ">/dev/null; [ $? = 6 ] && echo \"out of budget\"",
         .operands = {0, 1},
         .conflicts = usage_conflicts},
    .run = report,
};

}  // namespace zero::cmd
