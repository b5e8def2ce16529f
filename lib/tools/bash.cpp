#include "shell/reading.hpp"
#include "tools/builtin.hpp"
#include "tools/changes.hpp"

namespace zero::tools {

Tool bash_tool(Context& context, Shell& shell, const Permissions& permissions) {
  const auto bash = [&context, &shell](const Json& arguments) {
    const Duration timeout(json::count(arguments, "timeout_ms"));
    const std::string& script = json::text(arguments, "command");
    const Path directory = context.workspace.directory() / json::text(arguments, "cwd");
    CommandResult result = run_script(context, shell, unmasked_script(context, script, directory), directory,
                                      timeout > 0ms ? timeout : 2min);
    if (result.outcome.timed_out)
      result.output.add_note(
          "raise timeout_ms, up to 600000; exec_command keeps a server or a longer job running");
    return std::move(result.output);
  };
  // A plain sleep is there to delay what follows it, and so may any command be while a process lives on.
  const auto only_reads = [&context, &permissions](const Json& arguments) {
    const std::string& script = json::text(arguments, "command");
    const Strings words = split(script, " \n");
    const bool cannot_write = permissions.level() == Level::read;
    return (cannot_write ? shell::only_looks(script) : shell::only_reads(script)) &&
           json::text(arguments, "needs").empty() && !(words.size() == 2 && words[0] == "sleep") &&
           !(context.processes_run && context.processes_run());
  };
  return {
      {"bash",
       "Run a command in a new shell with no input. What it starts ends with it. Default timeout 2 minutes.",
       R"({"properties": {"command": {"type": "string"}, "cwd": {"type": "string"},
                              "timeout_ms": {"type": "integer", "maximum": 600000}},
               "required": ["command"]})",
       SideEffect::shell},
      bash,
      only_reads};
}

}  // namespace zero::tools
