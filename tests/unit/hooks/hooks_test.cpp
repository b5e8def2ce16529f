#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "config/hook_scripts.hpp"
#include "hooks/document.hpp"
#include "hooks/tool_names.hpp"
#include "hooks/verdict.hpp"
#include "support/check.hpp"

namespace zero::test {
namespace {

using hooks::EventKind;
using hooks::HookDecision;

hooks::Document document_of(std::string_view text) {
  return hooks::read_document(hooks::parse_text(text), hooks::Scope::user);
}

TEST_CASE("a hooks file with a fault is refused whole, and the fault is named", "[hooks]") {
  const auto list = [](const char* entries) { return concat(R"({"hooks": [)", entries, "]}"); };
  const auto guard = [](const char* fields) {
    return concat(R"({"hooks": [{"id": "g", "event": "beforeTool", "command": "x", )", fields, "}]}");
  };
  const std::pair<std::string, const char*> cases[]{
      {"{\n\"hooks\": [,]}", "line 2"},
      {"[]", "expected a JSON object"},
      {R"({"hook": []})", "did you mean 'hooks'?"},
      {R"({"hooks": "x"})", "hooks must be of type array"},
      {R"({"version": 2, "hooks": []})", "version 2, from a newer zero"},
      {R"({"hooks": [], "hooks": []})", "'hooks' appears twice"},
      {list(R"({"event": "stop", "command": "x"})"), "hook 1: its id must be"},
      {list(R"({"id": "a", "event": "beforTool", "command": "x"})"), "did you mean 'beforeTool'?"},
      {list(R"({"id": "a", "event": "stop"})"), "hook 'a': it has no command"},
      {list(R"({"id": "a", "event": "stop", "command": "x", "matcher": "bash"})"), "stop takes no matcher"},
      {list(R"({"id": "a", "event": "stop", "command": "x"}, {"id": "a", "event": "stop", "command": "y"})"),
       "the same id"},
      {guard(R"("args": [1])"), "args must be a list of strings"},
      {guard(R"("args": ["a\u0000"])"), "NUL"},
      {guard(R"("enabled": "no")"), "enabled must be of type boolean"},
      {guard(R"("timeout": 0)"), "timeout must be"},
      {guard(R"("timeout": "soon")"), "timeout must be"},
      {guard(R"("matcher": "(")"), "hook 'g': matcher"},
      {guard(R"("matcher": "wirte_file")"), "did you mean 'write_file'?"},
      {guard(R"x("matcher": "Bash(git push:*)")x"), "sees only the tool's name"},
      {R"({"hooks": {"Stop": [{"command": "x"}]}})", "Stop, group 1: it has no list of hooks"},
      {R"({"hooks": {"Stop": [{"hooks": [{"type": "prompt"}]}]}})", "not 'prompt'"},
      {R"({"hooks": {"Stopp": [{"hooks": [{"command": "x"}]}]}})", "no event 'Stopp'"},
      {guard(R"("if": "Bash(ls) or more")"), "one rule"},
  };
  for (const auto& [text, fault] : cases) {
    INFO(text);
    CHECK_THROWS_WITH(document_of(text), Contains(fault));
  }
}

TEST_CASE("a hooks file as people save it reads like a clean one", "[hooks]") {
  const hooks::Document document = document_of(
      "\xEF\xBB\xBF// mine\r\n{\"hooks\": [\r\n"
      R"({"id": "a", "event": "PreToolUse", "command": "x", "timeout": 1.5, "macher": "bash"}, /* next */)"
      R"({"id": "b", "event": "stop", "command": "y", "timeout": "2m"}]})");
  REQUIRE(document.hooks.size() == 2);
  CHECK(document.hooks[0].event == EventKind::before_tool);
  CHECK(document.hooks[0].timeout == 1500ms);
  CHECK(document.hooks[1].timeout == 120s);
  CHECK(document.warnings == Strings{"hook 'a': unknown key 'macher'; did you mean 'matcher'?"});
}

TEST_CASE("a matcher picks a tool by any of its names", "[hooks]") {
  const std::tuple<const char*, const char*, bool> cases[]{
      {"", "grep", true},
      {"*", "grep", true},
      {"bash", "bash", true},
      {"Bash", "bash", true},
      {"^Bash$", "bash", true},
      {"Bash", "grep", false},
      {"*_file", "edit_file", true},
      {"*_file", "apply_patch", false},
      {"Write|Edit|MultiEdit|NotebookEdit|TodoWrite", "edit_file", true},
      {"Read, Grep", "grep", true},
      {"(Edit|Write)", "write_file", true},
      {"mcp_*", "mcp_git_hub_get_issue", true},
      {"mcp__.*", "mcp_git_hub_get_issue", true},
      {"mcp__git-hub__.*", "mcp_git_hub_get_issue", true},
      {"mcp__git-hub__get_issue", "mcp_git_hub_get_issue", true},
      {"mcp__git-hub", "mcp_git_hub_get_issue", true},
      {"mcp__memory__.*", "mcp_git_hub_get_issue", false},
  };
  for (const auto& [matcher, tool, fits] : cases) {
    INFO(matcher << " on " << tool);
    CHECK_NOTHROW(hooks::refuse_misspelt_tools(matcher));
    CHECK(hooks::Matcher(matcher).matches(hooks::names_of_tool(tool)) == fits);
  }
}

TEST_CASE("only a clear yes lets a call pass a guard", "[hooks]") {
  const auto specific = [](const char* decision) {
    return concat(R"({"hookSpecificOutput": {"permissionDecisionReason": "why", "permissionDecision": ")",
                  decision, "\"}}");
  };
  const std::tuple<os::Captured, HookDecision, const char*> cases[]{
      {{.status = 0}, HookDecision::allow, ""},
      {{.status = 0, .out = "checked\n"}, HookDecision::allow, ""},
      {{.status = 0, .out = "{}"}, HookDecision::allow, ""},
      {{.status = 0, .out = R"({"decision": "approve"})"}, HookDecision::allow, ""},
      {{.status = 0, .out = specific("allow")}, HookDecision::allow, ""},
      {{.status = 0, .out = specific("deny")}, HookDecision::block, "why"},
      {{.status = 0, .out = specific("ask")}, HookDecision::block, "why"},
      {{.status = 0, .out = "\xEF\xBB\xBF" + specific("deny") + "\r\n"}, HookDecision::block, "why"},
      {{.status = 0, .out = R"({"decision": "block", "reason": "why"})"}, HookDecision::block, "why"},
      {{.status = 0, .out = R"({"continue": false, "stopReason": "why"})"}, HookDecision::halt, "why"},
      {{.status = 0, .out = specific("DENY")}, HookDecision::fail, "not allow, deny or block"},
      {{.status = 0, .out = "Welcome!\n" + specific("deny")}, HookDecision::fail, "one JSON object"},
      {{.status = 0, .out = R"({"hookSpecificOutput": {"perm)"}, HookDecision::fail, "one JSON object"},
      {{.status = 0, .out = R"({"updatedInput": "ls"})"}, HookDecision::fail, "not an object"},
      {{.status = 1}, HookDecision::block, "exit status 1"},
      {{.status = 1, .out = "out"}, HookDecision::block, "out"},
      {{.status = 2, .out = specific("allow"), .err = "err"}, HookDecision::block, "err"},
      {{.status = 127, .err = "not found"}, HookDecision::fail, "exit status 127: not found"},
      {{.trouble = "it timed out", .out = specific("allow")}, HookDecision::fail, "it timed out"},
  };
  for (const auto& [execution, decision, reason] : cases) {
    INFO(execution.out);
    const hooks::HookVerdict verdict = hooks::judge({.event = EventKind::before_tool}, execution);
    CHECK(verdict.decision == decision);
    CHECK_THAT(verdict.reason, EndsWith(reason));
  }
}

TEST_CASE("the scripts of a hook are found through shells, wrappers and interpreters", "[hooks]") {
  const std::pair<const char*, const char*> cases[]{
      {"./guard.sh src/main.c", "/w/guard.sh"},
      {R"("$CLAUDE_PROJECT_DIR"/.claude/hooks/a.sh)", "/w/.claude/hooks/a.sh"},
      {R"x(python3 -u "$(git rev-parse --show-toplevel)/a.py" data)x", "/w/a.py"},
      {"A=1 timeout 5 env node a.js | tee log", "/w/a.js"},
      {"uv run --script a.py && sh ~/b.sh", "/w/a.py /h/b.sh"},
      {"if jq -e -f a.jq; then bash -c 'bin/b'; fi", "/w/a.jq /w/bin/b"},
      {"ash a.sh; busybox ash -c bin/b", "/w/a.sh /w/bin/b"},
      {"node --import tsx -r dotenv/config -r ./a.js b.ts data.json", "/w/a.js /w/b.ts"},
      {"ruby -I lib -rtime a.rb; perl -Mstrict b.pl; php -d log=x.txt c.php", "/w/a.rb /w/b.pl /w/c.php"},
      {"awk -f a.awk -f b.awk data", "/w/a.awk /w/b.awk"},
      {"python3 -m pytest tests; grep -q x notes", ""},
  };
  for (const auto& [line, expected] : cases) {
    const std::vector<Path> scripts = config::scripts_run_by({"sh", "-c", line}, "/w", "/h");
    CHECK(join({scripts.begin(), scripts.end()}, " ") == expected);
  }
}

}  // namespace
}  // namespace zero::test
