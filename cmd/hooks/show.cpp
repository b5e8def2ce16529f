#include <nlohmann/json.hpp>

#include <deque>

#include "base/columns.hpp"
#include "base/utf8.hpp"
#include "config/directories.hpp"
#include "hooks/audit.hpp"
#include "hooks/document.hpp"
#include "hooks/health.hpp"
#include "inspection.hpp"
#include "os/stdio.hpp"
#include "verbs.hpp"

namespace zero::cmd::hook_verbs {
namespace {

constexpr int64_t default_log_limit = 20;
constexpr size_t max_reason_cells = 80;

Json listed(const hooks::Hook& hook) {
  Json entry = hooks::entry_of(hook);
  entry.update(
      {{"source", name_of(hook.scope)}, {"trusted", hook.trusted}, {"timeoutMs", hook.timeout.count()}});
  return entry;
}

Strings row_of(const hooks::Hook& hook) {
  const bool is_shell_line =
      hook.arguments.size() == 3 && hook.arguments[0].ends_with("sh") && hook.arguments[1] == "-c";
  const std::string note =
      concat(hook.name, hook.name.empty() || hook.description.empty() ? "" : ": ", hook.description);
  return {hook.id,
          std::string(spec_of(hook.event).name),
          hook.matcher.matches_all() ? "-" : hook.matcher.text(),
          std::string(name_of(hook.scope)),
          !hook.trusted  ? "untrusted"
          : hook.enabled ? "on"
                         : "off",
          concat(is_shell_line ? hook.arguments[2] : join(hook.arguments, " "), note.empty() ? "" : "  # ",
                 note)};
}

/// The latest executions of hooks, each made by merging its start record and its end record.
class Executions {
 public:
  explicit Executions(size_t limit) : limit_(limit) {}

  void add(const Json& record) {
    if (json::text(record, "type") == "hook_execution_started") {
      latest_.push_back(record);
      latest_.back()["status"] = "unfinished";
      if (latest_.size() > limit_) latest_.pop_front();
      return;
    }
    const auto start = std::find_if(latest_.rbegin(), latest_.rend(), [&](const Json& started) {
      const auto is_same = [&](const char* field) {
        return json::member(started, field) == json::member(record, field);
      };
      return json::text(started, "status") == "unfinished" &&
             std::ranges::all_of(std::array{"hookId", "event", "sessionId", "toolCallId"}, is_same);
    });
    if (start == latest_.rend()) return;
    for (const char* field : {"status", "reason", "results", "durationMs"}) {
      if (record.contains(field)) (*start)[field] = record[field];
    }
  }

  Json as_json() const {
    Json all = latest_;
    for (Json& execution : all) execution.erase("type");
    return {{"executions", all}};
  }

  std::vector<Strings> table() const {
    std::vector<Strings> rows{{"TIME", "HOOK", "EVENT", "TOOL", "STATUS", "TOOK", "REASON"}};
    for (const Json& one : latest_) {
      rows.push_back(
          {json::text(one, "createdAt"), json::text(one, "hookId"), json::text(one, "event"),
           one.contains("tool") ? json::text(one, "tool") : "-", json::text(one, "status"),
           one.contains("durationMs") ? format_duration(Duration(json::count(one, "durationMs"))) : "-",
           utf8::one_line(json::text(one, "reason"), max_reason_cells)});
    }
    return latest_.empty() ? std::vector<Strings>() : rows;
  }

 private:
  size_t limit_;
  std::deque<Json> latest_;
};

}  // namespace

Exit list(const Arguments& arguments, const os::Environment& environment) {
  const Inspection inspection(arguments, environment);
  const setup::Setup& setup = inspection.setup();
  const hooks::Loaded loaded = hooks::check_health(setup.directory, environment);
  Json entries = Json::array();
  std::vector<Strings> table;
  for (const hooks::Hook& hook : loaded.hooks) {
    if (table.empty()) table.push_back({"ID", "EVENT", "MATCHER", "FILE", "STATE", "COMMAND"});
    entries.push_back(listed(hook));
    table.push_back(row_of(hook));
  }
  Json diagnostics = Json::array();
  for (const hooks::Problem& problem : loaded.problems) {
    diagnostics.push_back(
        {{"kind", problem.fatal ? "error" : "warning"}, {"message", problem.what}, {"fix", problem.fix}});
    setup.warn(problem.message());
  }
  if (table.empty() && diagnostics.empty() && !arguments.has("json"))
    setup.warn("there are no hooks; see zero hooks --help");
  inspection.print(
      {{"hooks", {{"enabled", loaded.enabled}, {"hooks", entries}}}, {"diagnostics", diagnostics}}, table);
  return std::ranges::any_of(loaded.problems, &hooks::Problem::fatal) ? Exit::setup : Exit::done;
}

Exit log(const Arguments& arguments, const os::Environment& environment) {
  const Path file = hooks::audit_file(config::Directories(environment).data);
  Executions executions(arguments.count("limit", 1).value_or(default_log_limit));
  const size_t damaged = hooks::read_audit(file, [&](const Json& record) {
    if (arguments.operands().empty() || arguments.operands().front() == json::text(record, "hookId"))
      executions.add(record);
  });
  if (damaged > 0) os::print_note(concat("zero: ", file, ": skipped ", count_of(damaged, "damaged line")));
  os::print(arguments.has("json") ? json::pretty(executions.as_json()) + '\n'
                                  : format_table(executions.table()));
  return Exit::done;
}

}  // namespace zero::cmd::hook_verbs
