#include "tools/builtin.hpp"

#include <nlohmann/json.hpp>

#include "base/json_schema.hpp"
#include "tools/call_repair.hpp"

namespace zero::tools {

Tool apply_patch_tool(Context& context);
Tool bash_tool(Context& context, Shell& shell, const Permissions& permissions);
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
  {{.name = "bash", .group = "execute", .aliases = "Bash exec_command", .renamed_argument = {"timeout_ms", "timeout"},
    .sample_arguments = R"({"command": "echo hello"})", .script_argument = "command",
    .synonyms = "shell sh exec terminal shellcommand runcommand runshellcommand runterminalcmd executecommand executebash"}},
  {{.name = "exec_command", .group = "execute", .aliases = "Bash bash", .renamed_argument = {"cmd", "command"},
    .sample_arguments = R"({"cmd": "echo hello"})", .script_argument = "cmd", .needs_run = true,
    .gist = "start a server, a REPL or a long job"}},
  {{.name = "write_stdin", .group = "execute", .aliases = "Bash bash exec_command",
    .renamed_argument = {"chars", "command"}, .sample_arguments = R"({"session_id": 1, "chars": "echo hello\n"})",
    .script_argument = "chars", .needs_run = true, .gist = "poll it, or type into it"}},
  {{.name = "read_file", .group = "read-only", .aliases = "Read", .renamed_argument = {"path", "file_path"},
    .sample_arguments = R"({"path": "sample.txt"})",
    .synonyms = "read view viewfile openfile viewimage readimage notebookread readminifiedfile"}, read_file_tool},
  {{.name = "list_directory", .group = "read-only", .aliases = "LS", .synonyms = "ls list listdir listfiles"},
   list_directory_tool},
  {{.name = "glob", .group = "read-only", .aliases = "Glob", .renamed_argument = {"cwd", "path"},
    .sample_arguments = R"({"pattern": "*.txt"})", .synonyms = "find findfiles filesearch globfilesearch"}, glob_tool},
  {{.name = "grep", .group = "read-only", .aliases = "Grep", .renamed_argument = {"case_insensitive", "-i"},
    .sample_arguments = R"({"pattern": "hello"})",
    .synonyms = "rg ripgrep search grepsearch grepfiles searchfiles searchfilecontent"}, grep_tool},
  {{.name = "lsp_navigate", .group = "read-only", .aliases = "LSP", .needs_run = true, .synonyms = "lsp",
    .gist = "op is definition, references, implementation or workspace_symbol, of the name in query"}},
  {{.name = "write_file", .group = "edit", .aliases = "Write", .renamed_argument = {"path", "file_path"},
    .sample_arguments = R"({"path": "sample.txt", "content": "hello\n"})", .stages_changes = true,
    .synonyms = "write createfile writetofile"}, write_file_tool},
  {{.name = "edit_file", .group = "edit", .aliases = "Edit MultiEdit", .renamed_argument = {"path", "file_path"},
    .sample_arguments = R"({"path": "sample.txt", "old_string": "hello", "new_string": "goodbye"})",
    .stages_changes = true, .synonyms = "edit multiedit notebookedit replace strreplace searchreplace"}, edit_file_tool},
  {{.name = "apply_patch", .group = "edit", .aliases = "apply_patch", .renamed_argument = {"patch", "command"},
    .sample_arguments = R"({"patch": "*** Begin Patch\n*** Add File: sample.txt\n+hello\n*** End Patch\n"})",
    .stages_changes = true, .synonyms = "patch"}, apply_patch_tool},
  {{.name = "web_fetch", .aliases = "WebFetch", .synonyms = "fetch fetchurl"}},
  {{.name = "web_search", .aliases = "WebSearch", .synonyms = "googlewebsearch"}},
  {{.name = "give_up", .aliases = "give_up", .needs_run = true}},
  {{.name = escalation_tool_name, .needs_run = true}},
  {{.name = silence_tool_name, .needs_run = true}},
  {{.name = "write_note", .needs_run = true}},
  {{.name = "submit_spec", .needs_run = true}},
  {{.name = "skill", .group = "read-only", .aliases = "Skill"}},
  {{.name = "Task", .group = "Task", .aliases = "Agent", .synonyms = "agent subagent spawnagent",
    .gist = "hand work to a specialist"}},
  {{"TaskOutput", "Task"}},
  {{"TaskStop", "Task"}},
  {{.name = "swarm_spawn", .needs_run = true, .gist = "add a teammate or a subagent to a team that works side by side; swarm_collect() waits for them"}},
  {{.name = "swarm_collect", .needs_run = true, .is_unlisted = true}},
  {{.name = "swarm_status", .needs_run = true, .is_unlisted = true}},
  {{.name = "swarm_handoff", .needs_run = true, .is_unlisted = true}},
  {{.name = "swarm_schedule", .needs_run = true, .is_unlisted = true}},
  {{.name = "swarm_send", .needs_run = true, .is_unlisted = true}},
  {{.name = "swarm_inbox", .needs_run = true, .is_unlisted = true}},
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
  if (!faults.empty())
    throw Error(concat("bad arguments: ", join(faults, "; "), ". Call ", signature_of(spec)));
}

}  // namespace

std::vector<Tool> builtin_tools(Context& context, Shell& shell, const Permissions& permissions) {
  std::vector<Tool> tools;
  for (const ToolRow& row : tool_table) {
    if (row.make) tools.push_back(row.make(context));
  }
  tools.insert(tools.end(), {bash_tool(context, shell, permissions), give_up_tool(permissions)});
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
