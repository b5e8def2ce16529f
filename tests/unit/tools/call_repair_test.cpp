#include "tools/call_repair.hpp"

#include "unit/tools/rig.hpp"

namespace zero::test {
namespace {

tools::RepairedCall repaired(const std::vector<Tool>& tools, std::string name, std::string arguments) {
  std::vector<const ToolSpec*> specs;
  specs.reserve(tools.size());
  for (const Tool& tool : tools) specs.push_back(&tool.spec);
  return tools::repair_call({"id", std::move(name), std::move(arguments)}, specs);
}

TEST_CASE_METHOD(Rig, "a call in another agent's words becomes one in ours", "[tools]") {
  const auto [name, arguments, our_name,
              ours] = GENERATE(table<const char*, const char*, const char*, const char*>({
      {"Read", R"({"file_path": "a", "offset": "2", "limit": 3.0})", "read_file",
       R"({"path": "a", "offset": 2, "limit": 3})"},
      {"MultiEdit", R"({"file_path": "a", "edits": [{"old_string": "b", "new_string": "c"}]})", "edit_file",
       R"({"path": "a", "old_string": "", "new_string": "", "edits": [{"old_string": "b", "new_string": "c"}]})"},
      {"view_image", R"({"path": "a.png"})", "read_file", R"({"path": "a.png"})"},
      {"read_file", R"({"path": "a", "start_line": 5, "end_line": 9})", "read_file",
       R"({"path": "a", "offset": 5, "limit": 5})"},
      {"view", R"({"path": "a", "view_range": [5, -1]})", "read_file", R"({"path": "a", "offset": 5})"},
      {"functions.bash", R"({"cmd": "ls", "description": "List", "workdir": "d"})", "bash",
       R"({"command": "ls", "cwd": "d"})"},
      {"Bash", R"({"command": "ls", "timeout": 30, "run_in_background": false})", "bash",
       R"({"command": "ls", "timeout_ms": 30000})"},
      {"Bash", R"({"command": "ls", "timeout": 5000})", "bash", R"({"command": "ls", "timeout_ms": 5000})"},
      {"shell", R"({"command": ["bash", "-lc", "ls | wc"]})", "bash", R"({"command": "ls | wc"})"},
      {"shell", R"({"command": ["echo", "a; b"]})", "bash", R"({"command": "echo 'a; b'"})"},
      {"bash", R"("{\"command\": \"ls\"}")", "bash", R"({"command": "ls"})"},
      {"bash", R"({"arguments": {"command": "ls"}})", "bash", R"({"command": "ls"})"},
      {"Grep",
       R"({"pattern": 404, "-i": "True", "-A": 2, "-n": true, "include": "*.c", "output_mode": "Count"})",
       "grep",
       R"({"pattern": "404", "case_insensitive": true, "after": 2, "glob": "*.c", "output_mode": "count"})"},
      {"Glob", R"({"pattern": "*", "path": "src"})", "glob", R"({"pattern": "*", "cwd": "src"})"},
      {"edit", R"({"filePath": "a", "oldString": "x", "new_str": ""})", "edit_file",
       R"({"path": "a", "old_string": "x", "new_string": ""})"},
      {"write_file", R"({"path": "a.json", "content": "{\"a\": 1}"})", "write_file",
       R"({"path": "a.json", "content": "{\"a\": 1}"})"},
      {"Read", R"({"path": "a", "start_line": "3", "end_line": "5"})", "read_file",
       R"({"path": "a", "offset": 3, "limit": 3})"},
      {"Read", R"({"path": "a", "lines": "3-5"})", "read_file", R"({"path": "a", "offset": 3, "limit": 3})"},
      {"bash",
       R"({"command": "[\"sh\", \"-c\", \"ls\"]", "timeout_seconds": 2.5, "requires_approval": true})",
       "bash", R"({"command": "ls", "timeout_ms": 2500})"},
      {"grep", R"({"pattern": "a.b", "case_sensitive": false, "fixed_strings": true, "type": "c"})", "grep",
       R"({"pattern": "a\\.b", "case_insensitive": true, "glob": "*.{c,h}"})"},
      {"grep", R"({"pattern": "a", "include": ["*.py", "*.js"]})", "grep",
       R"({"pattern": "a", "glob": "{*.py,*.js}"})"},
      {"grep", R"({"pattern": "a", "path": "src/*.py"})", "grep",
       R"({"pattern": "a", "path": "src/", "glob": "*.py"})"},
      {"replace", R"({"path": "a", "old_string": 1, "new_string": 1.10, "expected_replacements": 2})",
       "edit_file", R"({"path": "a", "old_string": "1", "new_string": 1.10, "replace_all": true})"},
      {"bash", R"({"command": "cat >f <<E\n+++ b/f\n@@ -1 +1 @@\nE"})", "bash",
       R"({"command": "cat >f <<E\n+++ b/f\n@@ -1 +1 @@\nE"})"},
      {"LS", "", "list_directory", "{}"},
      {"apply_patch", "*** Begin Patch\n", "apply_patch", R"({"patch": "*** Begin Patch\n"})"},
      {"bash", R"({"command": "cd d && apply_patch <<EOF\n*** Begin Patch\n+$x\nEOF\n"})", "apply_patch",
       R"({"cwd": "d", "patch": "*** Begin Patch\n+$x\n"})"},
      {"shell", R"({"command": ["apply_patch", "*** Begin Patch"]})", "apply_patch",
       R"({"cwd": "", "patch": "*** Begin Patch"})"},
      {"bash", R"({"command": "--- a/f\n+++ b/f\nrm x"})", "apply_patch",
       R"({"cwd": "", "patch": "--- a/f\n+++ b/f\nrm x"})"},
      {"bash", R"({"command": "grep apply_patch f"})", "bash", R"({"command": "grep apply_patch f"})"},
      {"bash", R"({"command": "ls", "dry_run": true})", "bash", R"({"command": "ls", "dry_run": true})"},
  }));
  INFO(name << " " << arguments);
  const tools::RepairedCall result = repaired(all_tools(), name, arguments);
  CHECK(result.call.name == our_name);
  CHECK(json::parse(result.call.arguments) == json::parse(ours));
  CHECK(result.notes.empty());
  CHECK(result.fault.empty());
}

TEST_CASE_METHOD(Rig, "a repair that changes a call's meaning says so, and a patch is never a script",
                 "[tools]") {
  CHECK(repaired(all_tools(), "bash", R"({"command": "ls", "timeout_ms": "900000"})").notes ==
        Strings{"timeout_ms was lowered from 900000 to its limit of 600000"});
  CHECK_THAT(repaired(all_tools(), "grep", R"({"pattern": "x", "multiline": true})").notes.at(0),
             StartsWith("ignored multiline, which is not in grep(pattern, "));
  for (const char* script : {"apply_patch <<EOF\n*** Begin Patch\nEOF\nmake", "ls; apply_patch < fix.patch",
                             "cd d\n*** Begin Patch\nrm x", "diff -u a b\n--- a\n+++ b\n rm x",
                             "*** Update File: f\n rm x", "```diff\n--- a\n+++ b\n rm x\n```"}) {
    INFO(script);
    CHECK_THAT(repaired(all_tools(), "bash", json::dump({{"command", script}})).fault,
               Contains("nothing was run"));
  }
  CHECK_THAT(call("bash", {{"command", "ls"}, {"dry_run", true}}),
             Contains("dry_run") && EndsWith("Call bash(command, cwd?, timeout_ms?)"));
}

TEST_CASE("a server's tool gets the types of its schema, and keeps what the schema doesn't name", "[tools]") {
  ToolSpec spec{
      "mcp_my_srv_move", "",
      R"({"$defs": {"P": {"type": "object", "properties": {"id": {"type": "integer"}}}, "L": {"$ref": "#/$defs/L"}},
      "properties": {"parent": {"$ref": "#/$defs/P"}, "tags": {"type": "array", "items": {"type": "string"}}, "loop": {"$ref": "#/$defs/L"},
                     "size": {"anyOf": [{"type": "integer", "maximum": 9}, {"type": "null"}]}, "either": {"type": ["string", "number"]}}})"};
  spec.shared_name = "mcp__my-srv__move";
  const tools::RepairedCall result = repaired(
      {{spec}}, "mcp__my-srv__move",
      R"({"parent": "{\"id\": \"7\"}", "tags": 5, "size": "12", "either": "1", "loop": "2", "description": "mine"})");
  CHECK(result.call.name == spec.name);
  CHECK(
      json::parse(result.call.arguments) ==
      json::parse(
          R"({"parent": {"id": 7}, "tags": ["5"], "size": 9, "either": "1", "loop": "2", "description": "mine"})"));
  CHECK(result.notes.size() == 1);
}

}  // namespace
}  // namespace zero::test
