#include "tools/builtin.hpp"

#include <nlohmann/json.hpp>

#include "base/json_schema.hpp"

namespace zero::tools {

Tool apply_patch_tool(Context& context);
Tool bash_tool(Context& context, Shell& shell);
Tool edit_file_tool(Context& context);
Tool give_up_tool(const Permissions& permissions);
Tool glob_tool(Context& context);
Tool grep_tool(Context& context);
Tool list_directory_tool(Context& context);
Tool read_file_tool(Context& context);
Tool write_file_tool(Context& context);

namespace {

struct ToolRow {
  ToolTraits traits;
  Tool (*make)(Context&) = nullptr;  ///< null for a tool that needs more than the Context
};

// clang-format off
constexpr ToolRow tool_table[]{
  {{"bash", "execute", "Bash exec_command", {"timeout_ms", "timeout"}, R"({"command": "echo hello"})", "command"}},
  {{.name = "exec_command", .group = "execute", .aliases = "Bash bash", .renamed_argument = {"cmd", "command"},
    .sample_arguments = R"({"cmd": "echo hello"})", .script_argument = "cmd", .needs_run = true}},
  {{.name = "write_stdin", .group = "execute", .aliases = "Bash bash exec_command",
    .renamed_argument = {"chars", "command"}, .sample_arguments = R"({"session_id": 1, "chars": "echo hello\n"})",
    .script_argument = "chars", .needs_run = true}},
  {{"read_file", "read-only", "Read", {"path", "file_path"}, R"({"path": "sample.txt"})"}, read_file_tool},
  {{"list_directory", "read-only", "LS"}, list_directory_tool},
  {{"glob", "read-only", "Glob", {"cwd", "path"}, R"({"pattern": "*.txt"})"}, glob_tool},
  {{"grep", "read-only", "Grep", {"case_insensitive", "-i"}, R"({"pattern": "hello"})"}, grep_tool},
  {{.name = "write_file", .group = "edit", .aliases = "Write", .renamed_argument = {"path", "file_path"},
    .sample_arguments = R"({"path": "sample.txt", "content": "hello\n"})", .stages_changes = true}, write_file_tool},
  {{.name = "edit_file", .group = "edit", .aliases = "Edit MultiEdit", .renamed_argument = {"path", "file_path"},
    .sample_arguments = R"({"path": "sample.txt", "old_string": "hello", "new_string": "goodbye"})",
    .stages_changes = true}, edit_file_tool},
  {{.name = "apply_patch", .group = "edit", .aliases = "apply_patch", .renamed_argument = {"patch", "command"},
    .sample_arguments = R"({"patch": "*** Begin Patch\n*** Add File: sample.txt\n+hello\n*** End Patch\n"})",
    .stages_changes = true}, apply_patch_tool},
  {{"web_fetch", "", "WebFetch"}},
  {{"web_search", "", "WebSearch"}},
  {{.name = "give_up", .aliases = "give_up", .needs_run = true}},
  {{"skill", "read-only"}},
  {{"Task", "Task"}},
  {{"TaskOutput", "Task"}},
  {{"TaskStop", "Task"}},
  {{"update_plan", "plan"}},
  {{"ask_user"}},
  {{"tool_search"}},
  {{"tool_call"}},
};
// clang-format on

void check_arguments(const ToolSpec& spec, const Json& arguments) {
  Json schema = json::parse(spec.parameters);
  // Left out of the request to keep it short, and enforced here: an argument with no effect would mislead.
  schema["additionalProperties"] = false;
  // Some models fill every optional parameter with null.
  Json given = Json::object();
  for (const auto& [name, value] : arguments.items()) {
    if (!value.is_null()) given[name] = value;
  }
  const Strings faults = JsonSchema(std::move(schema)).faults_of(given);
  if (!faults.empty()) throw Error(concat("bad arguments: ", join(faults, "; ")));
}

}  // namespace

std::vector<Tool> builtin_tools(Context& context, Shell& shell, const Permissions& permissions) {
  std::vector<Tool> tools;
  for (const ToolRow& row : tool_table) {
    if (row.make) tools.push_back(row.make(context));
  }
  tools.insert(tools.end(), {bash_tool(context, shell), give_up_tool(permissions)});
  complete_tools(tools);
  return tools;
}

std::vector<ToolTraits> all_traits() {
  std::vector<ToolTraits> all;
  for (const ToolRow& row : tool_table) all.push_back(row.traits);
  return all;
}

ToolTraits traits_of(std::string_view name) {
  for (const ToolRow& row : tool_table) {
    if (row.traits.name == name) return row.traits;
  }
  return {};
}

void complete_tools(std::vector<Tool>& tools) {
  for (Tool& tool : tools) {
    if (!tool.spec.traits.name.empty()) continue;
    tool.spec.traits = traits_of(tool.spec.name);
    if (tool.spec.traits.name.empty()) continue;
    tool.run = [spec = tool.spec, run = std::move(tool.run)](const Json& arguments) {
      check_arguments(spec, arguments);
      return run(arguments);
    };
  }
}

bool reaches_shell(std::string_view tool) {
  return !traits_of(tool).script_argument.empty();
}

std::string script_of(std::string_view tool, const Json& arguments) {
  const std::string& script = json::text(arguments, traits_of(tool).script_argument);
  return tool == "write_stdin" ? replace_all(script, "\r", "\n")
                               : script;  // to a terminal, CR is the Enter key
}

const std::string& directory_of_script(const Json& arguments) {
  const std::string& workdir = json::text(arguments, "workdir");
  return workdir.empty() ? json::text(arguments, "cwd") : workdir;
}

}  // namespace zero::tools
