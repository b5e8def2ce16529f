#include <csignal>

#include "hooked.hpp"
#include "hooks/events.hpp"
#include "support/background.hpp"
#include "support/skip.hpp"

namespace zero::test {
namespace {

const Strings at_low{"--auto", "low", "go"};

void write_shared_hook(const Scratch& scratch, const char* event, const char* matcher, const char* line) {
  const Json hook{{"type", "command"}, {"command", line}};
  const Json group{{"matcher", matcher}, {"hooks", Json::array({hook})}};
  scratch.write(user_hooks, json::dump({{"hooks", {{event, Json::array({group})}}}}));
}

std::string first_result(const Stage& stage) {
  return stage.model.last_seen().results.at(0);
}

TEST_CASE("every event fires, from a file in either format and from a plugin", "[hooks]") {
  const std::string plugin = ".zero/plugins/p/plugin.json";
  const auto [file, shared_format] = GENERATE_COPY(table<std::string, bool>({{user_hooks, false},
                                                                             {user_hooks, true},
                                                                             {project_hooks, false},
                                                                             {project_hooks, true},
                                                                             {plugin, false}}));
  const Stage stage({writes("made"), runs("false"), calls("Task", R"({"prompt": "help"})"), says("Done.")});
  Json document = file == plugin ? Json{{"schemaVersion", 1}, {"id", "p"}} : Json::object();
  for (const hooks::EventSpec& event : hooks::events) {
    Json entry = shell_hook(event.name, event.name, "cat >> seen");
    entry["name"] = event.name;
    if (shared_format) document["hooks"][event.shared_name][0]["hooks"][0]["command"] = "cat >> seen";
    if (!shared_format) document["hooks"].push_back(entry);
  }
  stage.write(file, json::dump(document));
  REQUIRE_THAT(stage.zero({"trust"}), Exits(0));
  const Result result = stage.exec(at_low);
  REQUIRE_THAT(result, Exits(0));
  CHECK(result.err.empty());

  std::vector<Json> seen = json_lines(stage.read("seen"));
  std::vector<Json> audit = json_lines(stage.read(audit_log), "hook_execution_completed");
  REQUIRE(audit.size() == seen.size());
  const auto is_of_task = [top = seen.at(0)["sessionId"]](const Json& one) {
    return one.at("sessionId") != top || json::text(one, "tool") == "Task" ||
           (json::text(one, "tool") == "bash" && one.at("event") != "toolFailure");
  };
  std::erase_if(seen, is_of_task);
  std::erase_if(audit, is_of_task);
  REQUIRE(seen.size() == hooks::events.size());
  for (size_t i = 0; i < seen.size(); ++i) {
    CHECK(seen[i]["event"] == hooks::events.at(i).name);
    CHECK(seen[i]["hook_event_name"] == hooks::events.at(i).shared_name);
    CHECK(seen[i]["cwd"] == stage.work.native());
    CHECK(stage.exists(json::text(seen[i], "transcript_path")));
    CHECK(audit[i]["event"] == seen[i]["event"]);
    CHECK(audit[i]["sessionId"] == seen[i]["session_id"]);
  }
  CHECK(seen[0]["source"] == "startup");
  CHECK(seen[1]["prompt"] == "go");
  CHECK(seen[2]["args"]["path"] == "made");
  CHECK(seen[2]["tool_name"] == "Write");
  CHECK(seen[2]["tool_input"]["file_path"] == (stage.work / "made").native());
  CHECK(seen[3]["output"] == first_result(stage));
  CHECK(seen[3]["changedFiles"] == Json::array({"made"}));
  CHECK(seen[7]["last_assistant_message"] == "Done.");
  CHECK(seen[8]["answer"] == "Done.");
  CHECK(seen[8]["exitCode"] == 0);
}

TEST_CASE("a hooks file that does not parse stops the run before any request", "[hooks]") {
  const Stage stage({says("Done.")});
  const auto [text, fault] = GENERATE(
      table<const char*, const char*>({{"{\"hooks\": [\n\n  oops]}", "line 3"}, {"\n", "is empty"}}));
  stage.write(GENERATE(user_hooks, project_hooks), text);
  const Result result = stage.exec({"--trust-project", "go"});
  CHECK_THAT(result, Exits(3));
  CHECK_THAT(result.err, Contains("hooks.json") && Contains(fault));
  CHECK(stage.model.request_count() == 0);
}

TEST_CASE("a guard that refuses or is broken blocks the call and the later hooks", "[hooks]") {
  const auto [fields, reason] = GENERATE(table<const char*, const char*>({
      {R"({"args": ["-c", "echo not today >&2; exit 1"]})", "objects: not today"},
      {R"({"args": ["-c", "kill -KILL $$"]})", "failed: exit status 137"},
      {R"({"args": ["-c", "sleep 600"], "timeout": 0.1})", "timed out"},
      {R"({"args": ["-c", "yes"]})", "printed over 16 MiB"},
      {R"({"args": ["-c", "echo '{\"decision\": \"blo'"]})", "one JSON object"},
      {R"({"command": "./absent"})", "absent"},
  }));
  const Stage stage({writes("made"), says("Done.")});
  Json guard = shell_hook("a", "beforeTool", "");
  guard.update(json::parse(fields));
  write_hooks(stage, {shell_hook("b", "beforeTool", "touch later"), guard});
  const Result result = stage.exec(at_low);
  CHECK_THAT(result, Exits(contains(reason, "objects") ? 0 : 3));
  CHECK_THAT(result.err, Contains("the hook 'a'"));
  CHECK_THAT(first_result(stage), StartsWith("Refused: the hook 'a'") && Contains(reason));
  CHECK(!stage.exists("made"));
  CHECK(!stage.exists("later"));
  CHECK(json_lines(stage.read(audit_log)).at(1)["status"] != "completed");
}

TEST_CASE("a guard written for Claude Code and Codex works unchanged", "[hooks]") {
  const Stage stage({runs("touch one # git push"), runs("touch two"), says("Done.")});
  stage.write(user_hooks, R"({"hooks": {"PreToolUse": [{"matcher": "Bash",
      "hooks": [{"type": "command", "command": "\"$CLAUDE_PROJECT_DIR\"/guard.sh", "timeout": 10}]}]}})");
  write_script(stage, "guard.sh",
               R"(grep -q '"tool_input":{"command":"[^"]*git push' || exit 0; echo no pushing >&2; exit 2)");
  CHECK_THAT(stage.exec(at_low), Exits(0));
  CHECK_THAT(first_result(stage), Contains("no pushing"));
  CHECK(!stage.exists("one"));
  CHECK(stage.exists("two"));
}

TEST_CASE("a guard of a file also sees it under a link and in a patch", "[hooks]") {
  const Stage stage(
      {writes("alias"),
       calls("apply_patch", R"({"patch": "--- a/kept\n+++ b/kept\n@@ -1 +1 @@\n-old\n+new\n"})"),
       writes("other"), says("Done.")});
  write_shared_hook(stage, "PreToolUse", "Edit|Write", R"(! grep -q '"file_path":"[^"]*/kept"')");
  stage.write("kept", "old\n");
  std::filesystem::create_symlink("kept", stage.work / "alias");
  CHECK_THAT(stage.exec(at_low), Exits(0));
  for (const size_t call : {0, 1}) CHECK_THAT(stage.model.last_seen().results.at(call), Contains("objects"));
  CHECK(stage.read("kept") == "old\n");
  CHECK(stage.exists("other"));
}

TEST_CASE("a guard of edit_file is not passed by a patch", "[hooks]") {
  const Stage stage(
      {calls("apply_patch", R"({"patch": "--- a/kept\n+++ b/kept\n@@ -1 +1 @@\n-old\n+new\n"})"),
       says("Done.")});
  Json guard = shell_hook("a", "beforeTool", R"(! grep -q '"path":"kept"')");
  guard["matcher"] = "edit_file";
  write_hooks(stage, {guard});
  stage.write("kept", "old\n");
  stage.exec(at_low);
  CHECK_THAT(first_result(stage), StartsWith("Refused"));
  CHECK(stage.read("kept") == "old\n");
}

TEST_CASE("a command of which the mask would hide words does not pass a guard", "[hooks]") {
  const std::string line(48, 'Q');
  const Stage stage(
      {runs(concat("# -----BEGIN PRIVATE KEY----- ", line, "\ntouch made\n# ", line)), insists("Done.")});
  write_hooks(stage, {shell_hook("a", "beforeTool", "! grep -q touch")});
  CHECK_THAT(stage.exec(at_low), Exits(0));
  CHECK_THAT(first_result(stage), Contains("would be hidden"));
  CHECK(!stage.exists("made"));
}

TEST_CASE("a rewritten call runs, if policy and the earlier guards allow it", "[hooks]") {
  const Stage stage({runs("touch asked"), says("Done.")});
  write_hooks(stage, {shell_hook("a", "beforeTool", "! grep -q forbidden"),
                      shell_hook("b", "beforeTool", "cat reply")});
  const auto run_as = [&](const char* command) {
    stage.write("reply", concat(R"({"hookSpecificOutput": {"permissionDecision": "allow", "updatedInput": )",
                                json::dump({{"command", command}}), "}}"));
    return stage.exec(at_low);
  };
  SECTION("allowed") {
    CHECK_THAT(run_as("touch rewritten"), Exits(0));
    CHECK(stage.exists("rewritten"));
  }
  SECTION("refused by policy") {
    const Result result = run_as("touch rewritten; git reset --hard");
    CHECK_THAT(result, Exits(5));
    CHECK_THAT(result.err, Contains("--auto high"));
    CHECK(!stage.exists("rewritten"));
  }
  SECTION("refused by the guard before") {
    CHECK_THAT(run_as("touch forbidden").err, Contains("the hook 'a' objects"));
    CHECK(!stage.exists("forbidden"));
  }
  CHECK(!stage.exists("asked"));
}

TEST_CASE("a blocked prompt ends the run with no request, and the session still ends", "[hooks]") {
  const auto [guard, status] = GENERATE(table<const char*, int>({{"! grep -q payroll", 5}, {"./absent", 3}}));
  const Stage stage({says("Done.")});
  write_hooks(stage,
              {shell_hook("a", "userPromptSubmit", guard), shell_hook("z", "sessionEnd", "cat > end")});
  CHECK_THAT(stage.exec({"sum up"}, "the payroll"), Exits(status));
  CHECK(stage.model.request_count() == 0);
  CHECK(json::parse(stage.read("end"))["exitCode"] == status);
}

TEST_CASE("what hooks add reaches the model", "[hooks]") {
  const Stage stage({writes("made"), says("Done.")});
  write_hooks(stage, {shell_hook("start", "sessionStart", R"(echo '{"additionalContext": "on call"}')"),
                      shell_hook("prompt", "userPromptSubmit", "echo branch main"),
                      shell_hook("lint", "afterTool", "echo line too long >&2; exit 2")});
  CHECK_THAT(stage.exec(at_low), Exits(0));
  CHECK(stage.model.seen(0).user == Strings{"go\n\n[hook start] on call\n\n[hook prompt] branch main"});
  CHECK_THAT(first_result(stage), EndsWith("\n\n[hook lint] line too long"));
}

TEST_CASE("a hook can end the run", "[hooks]") {
  const Stage stage({writes("made"), says("Done.")});
  const std::string event = GENERATE("sessionStart", "beforeTool", "afterTool");
  write_hooks(stage, {shell_hook("a", event, R"(echo '{"continue": false, "stopReason": "freeze"}')")});
  const Result result = stage.exec(at_low);
  CHECK_THAT(result, Exits(4));
  CHECK_THAT(result.err, Contains("ended the run: freeze"));
  CHECK(stage.exists("made") == (event == "afterTool"));
}

TEST_CASE("a stop hook sends the agent back to work", "[hooks]") {
  const Stage stage({says("Too early."), writes("made"), says("Done.")});
  write_hooks(stage, {shell_hook("a", "stop", "cat >> seen; test -e made || { echo make it; exit 1; }")});
  const Result result = stage.exec(at_low);
  CHECK_THAT(result, Exits(0));
  CHECK(result.out == "Done.\n");
  CHECK_THAT(stage.model.seen(1).user.back(), Contains("make it"));
  CHECK(json_lines(stage.read("seen")).at(0)["stop_hook_active"] == false);
  CHECK(json_lines(stage.read("seen")).at(1)["stop_hook_active"] == true);
}

TEST_CASE("a stop hook that is never content ends the run with exit 4", "[hooks]") {
  const auto [line, works, requests] = GENERATE(
      table<const char*, bool, size_t>({{"exit 2", false, 4}, {"exit 2", true, 12}, {"./absent", false, 1}}));
  std::vector<Step> script;
  for (int round = 0; works && round < 9; ++round)
    script.insert(script.end(), {writes(concat("made", round)), says("Done.")});
  script.push_back(says("Done."));
  const Stage stage(script);
  write_hooks(stage, {shell_hook("a", "stop", line)});
  const Result result = stage.exec(at_low);
  CHECK_THAT(result, Exits(4));
  CHECK_THAT(result.err, Contains("the hook 'a'"));
  CHECK(result.out.empty());
  CHECK(stage.model.request_count() == requests);
}

TEST_CASE("a stop hook is not passed by at the turn limit", "[hooks]") {
  const Stage stage({writes("made")});
  write_hooks(stage, {shell_hook("a", "stop", "exit 1")});
  CHECK_THAT(stage.exec({"--auto", "low", "--max-turns", "1", "--verify", "true", "go"}), Exits(4));
}

TEST_CASE("sessionEnd fires after a signal, which also ends the hook that was running", "[hooks]") {
  const Stage stage({writes("made")});
  write_hooks(stage, {shell_hook("a", "beforeTool", "touch waiting; sleep 600"),
                      shell_hook("z", "sessionEnd", "cat > end")});
  Background run(stage.command({"zero", "exec", "--auto", "low", "go"}));
  run.close_input();
  await_change(stage.work, [&] { return stage.exists("waiting"); });
  run.signal(SIGTERM);
  CHECK_THAT(run.await_end(), Exits(143));
  CHECK(json::parse(stage.read("end"))["exitCode"] == 143);
  CHECK(json_lines(stage.read(audit_log)).at(1)["reason"] == "interrupted by SIGTERM");
  CHECK(!stage.exists("made"));
}

TEST_CASE("sessionEnd fires after the time limit", "[hooks]") {
  const Stage stage({stalls()});
  write_hooks(stage, {shell_hook("z", "sessionEnd", "cat > end")});
  CHECK_THAT(stage.exec({"--timeout", "2s", "go"}), Exits(6));
  CHECK(json::parse(stage.read("end"))["stopReason"] == "over_budget");
}

TEST_CASE("hooks that fail at the start and the end add no event outside them", "[hooks]") {
  const Stage stage({says("Done.")});
  write_hooks(stage,
              {shell_hook("a", "sessionStart", "exit 1"),
               shell_hook("z", "sessionEnd",
                          "cat ~/.local/share/zero/sessions/*/events.jsonl > copy; echo no mail; exit 1")});
  const Result result = stage.exec({"-o", "stream-json", "go"});
  CHECK_THAT(result, Exits(0));
  CHECK(json_lines(result.out).front()["type"] == "run_start");
  CHECK(json_lines(result.out, "warning").at(0)["message"] == "the hook 'a' failed: exit status 1");
  CHECK(json_lines(result.out).back()["type"] == "run_end");
  CHECK_THAT(result.err, Contains("the hook 'z' failed: no mail"));
  CHECK(json_lines(stage.read("copy"), "run_end").size() == 1);
}

TEST_CASE("hooks run outside the sandbox, without keys, and no secret goes in or comes out", "[hooks]") {
  const std::string secret = "wn4Hq82kLx0pVe7s";
  const std::string key(ModelServer::key);
  Stage stage({calls("read_file", json::dump({{"path", "notes"}, {key, key}})), says("It is " + secret)});
  stage.environment.set("MY_SETTING", "kept");
  stage.write("service/.env", "DB_PASSWORD=" + secret);
  stage.write("notes", concat(secret, " ", key));
  std::vector<Json> entries;
  entries.reserve(hooks::events.size());
  for (const hooks::EventSpec& event : hooks::events)
    entries.push_back(shell_hook(event.name, event.name, "{ cat; env; } >> ~/seen; cat service/.env"));
  write_hooks(stage, entries);
  const Result result = stage.exec({"mind " + secret});
  REQUIRE_THAT(result, Exits(0));
  const std::string seen = stage.read(stage.home / "seen");
  CHECK_THAT(seen, Contains("MY_SETTING=kept") && Contains("It is [REDACTED]"));
  CHECK_THAT(first_result(stage), Contains("DB_PASSWORD=[REDACTED]"));
  for (const std::string& text : {seen, stage.read(audit_log), result.out, result.err, first_result(stage),
                                  stage.model.seen(0).user.at(0)})
    CHECK_THAT(text, !Contains(secret) && !Contains(key));
}

TEST_CASE("a hook that does not read a large payload holds up nothing", "[hooks]") {
  const Stage stage({writes("made", std::string(200 * KiB, '.')), says("Done.")});
  write_hooks(stage, {shell_hook("a", "beforeTool", "sleep 600 &")});
  CHECK_THAT(stage.exec(at_low), Exits(0));
  CHECK(stage.exists("made"));
}

TEST_CASE("the agent cannot rewrite a hook's script", "[hooks]") {
  const Stage stage({writes("bin/guard"), runs("echo changed >> bin/guard; touch ran"), says("Done.")});
  write_script(stage, "bin/guard", "exit 0");
  write_hooks(stage, {shell_hook("a", "beforeTool", "bin/guard")});
  const std::string before = stage.read("bin/guard");
  stage.exec(at_low);
  CHECK(stage.exists("ran"));
  CHECK(stage.read("bin/guard") == before);
}

TEST_CASE("a resumed session tells sessionStart so, and is held to its stop hook still", "[hooks]") {
  const Stage stage({says("Done.")});
  write_hooks(stage,
              {shell_hook("a", "sessionStart", "cat >> seen"), shell_hook("b", "stop", "test -e made")});
  CHECK_THAT(stage.exec({"--init-session-id", "s", "--session-title", "Nightly", "--tag", "ci", "go"}),
             Exits(4));
  CHECK_THAT(stage.exec({"--resume", "s"}), Exits(4));
  stage.write("made", "");
  CHECK_THAT(stage.exec({"--resume", "s"}), Exits(0));
  std::vector<Json> seen = json_lines(stage.read("seen"));
  CHECK(seen.at(0)["sessionTitle"] == "Nightly");
  CHECK(seen.at(0)["tag"] == "ci");
  CHECK(seen.at(1)["source"] == "resume");
  CHECK(seen.at(1)["session_id"] == "s");
}

TEST_CASE("in a worktree hooks run there, and only scripts that are as they were trusted", "[hooks]") {
  if (!have_program("git")) return;
  const Stage stage({writes("made"), says("Done.")});
  write_script(stage, "check", "test -e made");
  write_hooks(stage, {shell_hook("a", "stop", "./check")}, project_hooks);
  REQUIRE_THAT(
      stage.shell("git init -q && git add check && git -c user.name=t -c user.email=t@t commit -qm one"),
      Exits(0));
  const Strings words{"--trust-project", "--auto", "low", "go", "--worktree"};
  CHECK_THAT(stage.exec(words), Exits(0));
  CHECK(!stage.exists("made"));
  write_script(stage, "check", "true");
  const Result result = stage.exec(words);
  CHECK_THAT(result, Exits(3));
  CHECK_THAT(result.err, Contains("is not the script that you trusted"));
}

TEST_CASE("an audit log that cannot be written is reported once, and guards still guard", "[hooks]") {
  const Stage stage({writes("made"), says("Done.")});
  std::filesystem::create_directories(stage.home / ".local/share/zero/hooks/audit.jsonl");
  write_hooks(stage, {shell_hook("a", "beforeTool", "exit 1")});
  const Result result = stage.exec(at_low);
  CHECK_THAT(result.err, Contains("without their audit log"));
  CHECK(result.err.find("without their audit log") == result.err.rfind("without their audit log"));
  CHECK(!stage.exists("made"));
}

}  // namespace
}  // namespace zero::test
