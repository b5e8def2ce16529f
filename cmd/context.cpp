#include <nlohmann/json.hpp>

#include "agent/context_window.hpp"
#include "base/columns.hpp"
#include "command.hpp"
#include "exec.hpp"
#include "exec_options.hpp"
#include "os/stdio.hpp"
#include "run/context_report.hpp"

namespace zero::cmd {
namespace {

// clang-format off
constexpr Option context_options[]{
  json_option, cwd_option, exec_option("model"), exec_option("provider"), exec_option("agent"), exec_option("system"),
  {"auto",     0, "LEVEL", "the run's level, which decides its tools", levels},
  {"resume",   0, "[ID]",  "count a session's messages too (default: this\nworkspace's latest)", HintKind::sessions},
  {"continue", 0, "",      "the same as --resume with no ID"},
  exec_option("allow"), exec_option("deny"), exec_option("trust-project"),
};
// clang-format on

double fraction_of(int64_t tokens, const run::ContextReport& report) {
  return static_cast<double>(tokens) / static_cast<double>(report.window);
}

Json context_json(const run::ContextReport& report) {
  Json categories = Json::array();
  for (const auto& [key, name, tokens] : report.shares)
    categories.push_back(
        {{"key", key}, {"name", name}, {"tokens", tokens}, {"percent", 100 * fraction_of(tokens, report)}});
  return {{"modelId", report.model},
          {"contextWindow", report.window},
          {"usedTokens", report.used()},
          {"freeTokens", std::max<int64_t>(0, report.window - report.used())},
          {"usedFraction", fraction_of(report.used(), report)},
          {"compactsAtTokens", report.compacts_at},
          {"toolCount", report.tool_count},
          {"categories", categories}};
}

std::string context_table(const run::ContextReport& report) {
  std::vector<Strings> rows{{"PART", "TOKENS", "OF THE WINDOW"}};
  const auto add = [&](std::string_view name, int64_t tokens) {
    const int64_t thousandths = tokens * 1000 / report.window;
    rows.push_back({std::string(name), concat(tokens), concat(thousandths / 10, ".", thousandths % 10, "%")});
  };
  for (const run::ContextShare& share : report.shares) {
    if (share.tokens > 0) add(share.name, share.tokens);
  }
  add("in all", report.used());
  return concat(format_table(rows),
                report.model.empty() ? "With no provider set up, the window is taken to be "
                                     : concat("The window of ", report.model, " is "),
                report.window, " tokens.\nOld results are moved out at ",
                std::min(report.compacts_at, agent::ContextWindow::costly_prompt),
                ", and the rest is summarised at ", report.compacts_at, ".\n");
}

Exit show_context(const Arguments& arguments, const os::Environment& environment) {
  const setup::Options options =
      parse_exec_options(arguments.passed_on(std::span(context_options).subspan(1)));
  if (!options.input.prompt.empty()) throw Error(Exit::usage, "--resume takes the id of a session");
  const run::ContextReport report = run::measure_context(options, environment);
  os::print(arguments.has("json") ? json::dump(context_json(report)) + "\n" : context_table(report));
  return Exit::done;
}

}  // namespace

extern const Command context_command{
    .name = "context",
    .summary = "show what fills the model's window",
    .syntax =
        {.usage = "context [OPTION...]",
         .description =
             R"(Shows what the next request of zero exec would hold with these options, in tokens: the system prompt,
instructions, skills, tools and, for a session, its messages. It asks no model.)",
         .options = context_options,
         .examples = "zero context --auto low\nzero context --continue --json | jq .usedFraction"},
    .run = show_context,
};

}  // namespace zero::cmd
