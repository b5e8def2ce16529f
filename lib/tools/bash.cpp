#include "tools/builtin.hpp"
#include "tools/changes.hpp"

namespace zero::tools {

Tool bash_tool(Context& context, Shell& shell) {
  const auto bash = [&context, &shell](const Json& arguments) {
    const Duration timeout(json::count(arguments, "timeout_ms"));
    const std::string& script = json::text(arguments, "command");
    const Path directory = context.workspace.directory() / json::text(arguments, "cwd");
    return run_script(context, shell, unmasked_script(context, script, directory), directory,
                      timeout > 0ms ? timeout : 2min)
        .output;
  };
  return {
      {"bash",
       "Run a command in a new shell with no input. What it starts ends with it. Default timeout 2 minutes.",
       R"({"properties": {"command": {"type": "string"}, "cwd": {"type": "string"},
                              "timeout_ms": {"type": "integer", "maximum": 600000}},
               "required": ["command"]})",
       SideEffect::shell},
      bash};
}

}  // namespace zero::tools
