#include <nlohmann/json.hpp>

#include <csignal>

#include "base/regex.hpp"
#include "support/background.hpp"
#include "support/check.hpp"
#include "support/host.hpp"
#include "support/stage.hpp"

namespace zero::test {
namespace {

std::string long_numbered_input() {
  std::string input;
  for (int line = 0; line < 50'000; ++line) input += concat("line ", line, "\n");
  return input;
}

/// Looks for a line in the middle of the input with a file tool and with a command, at the latest path that
/// it has been told.
Step searches_input() {
  return decides([](const Seen& seen) -> Turn {
    if (!seen.results.empty()) return {.text = "done"};
    std::string path;
    for (const std::string& text : seen.user)
      path = std::string(Regex(R"((?:read_file on|is now) (/\S+))").capture(text).value_or(path));
    return {.calls = {{"grep", json::dump({{"pattern", "^line 25000$"}, {"path", path}})},
                      {"bash",
                       json::dump({{"command", concat("grep -h 25000 ", Path(path).parent_path(), "/*")}})}}};
  });
}

void check_input_was_found(const Stage& stage, bool is_untrusted) {
  const Seen seen = stage.model.last_seen();
  REQUIRE(seen.results.size() == 2);
  for (const std::string& result : seen.results) {
    CHECK_THAT(result, Contains("line 25000\n"));
    CHECK(result.starts_with("<untrusted-") == is_untrusted);
  }
  CHECK(contains(seen.system, "<untrusted-ID>") == is_untrusted);
}

TEST_CASE("a retry, a resume and a fork still have the spooled input, as untrusted as it was",
          "[sessions][input]") {
  const Strings later =
      GENERATE(Strings{"--continue"}, Strings{"--resume=s", "briefly"}, Strings{"--fork=s", "go"});
  const bool is_untrusted = GENERATE(false, true);
  const Stage stage({fails(503), searches_input()});
  Strings first{"--init-session-id=s", "--max-retries=0", "sum up"};
  if (is_untrusted) first.emplace_back("--untrusted-input");
  REQUIRE_THAT(stage.exec(first, long_numbered_input()), Exits(75));
  CHECK(std::filesystem::is_empty(stage.tmp));
  REQUIRE_THAT(stage.exec(later), Exits(0));
  check_input_was_found(stage, is_untrusted);
}

TEST_CASE("a fork keeps the input when its parent is removed, and the last removal takes it",
          "[sessions][input]") {
  const Stage stage({says("one"), says("two"), searches_input()});
  REQUIRE_THAT(stage.exec({"--init-session-id=s", "--untrusted-input", "sum up"}, long_numbered_input()),
               Exits(0));
  REQUIRE_THAT(stage.exec({"--fork=s", "--init-session-id=f", "again"}), Exits(0));
  REQUIRE_THAT(stage.zero({"sessions", "rm", "s"}), Exits(0));
  REQUIRE_THAT(stage.exec({"--resume=f", "look"}), Exits(0));
  check_input_was_found(stage, true);
  REQUIRE_THAT(stage.zero({"sessions", "rm", "f"}), Exits(0));
  CHECK_THAT(stage.shell("grep -r 'line 25000' ~ $TMPDIR"), Exits(1));
}

TEST_CASE("kept input can be read, and not changed, in every kind of sandbox", "[sessions][input][sandbox]") {
  if (!can_make_hosts()) return;
  const SetUp set_up = GENERATE(from_range(main_set_ups));
  const std::string workspace = GENERATE("/work", "/home/user");
  INFO(set_up.name() << " in " << workspace);
  Host host(set_up);
  const ModelServer model(
      {says("one"), searches_input(), runs("rm ~/.local/share/zero/sessions/s/input/*"), says("done")});
  model.offer_to(host.environment);
  REQUIRE_THAT(
      host.run({"zero", "exec", "-C", workspace, "--init-session-id=s", "sum up"}, long_numbered_input()),
      Exits(0));
  host.run({"zero", "exec", "--resume=s", "--auto=low", "look"});
  for (const std::string& result : model.seen(2).results) CHECK_THAT(result, Contains("line 25000\n"));
  CHECK_THAT(host.shell("grep 25000 ~/.local/share/zero/sessions/s/input/*"), Exits(0));
}

TEST_CASE("a long message of an interactive run reaches commands, beside one that lives on",
          "[sessions][input]") {
  const Stage stage({calls("exec_command", R"({"cmd": "cat", "yield_time_ms": 0})"), says("one"),
                     runs("grep -h 25000 ~/.local/share/zero/sessions/*/input/*"), says("two")});
  Background run(stage.command({"zero", "exec", "-i", "stream-json", "-o", "stream-json", "--interactive"}));
  for (const std::string& text : {std::string("start"), long_numbered_input()}) {
    run.send(json::dump({{"schemaVersion", 2}, {"type", "prompt"}, {"content", text}}) + "\n");
    run.await_line("turn_end");
  }
  CHECK(stage.model.last_seen().results.back() == "line 25000\n");
}

TEST_CASE("a specialist can read its caller's input, which stays untrusted", "[sessions][input]") {
  const Stage stage({says("one"), searches_input()});
  REQUIRE_THAT(stage.exec({"--init-session-id=s", "--untrusted-input", "sum up"}, long_numbered_input()),
               Exits(0));
  const std::string task = stage.model.seen(0).user.at(0);
  const std::string path(Regex(R"(read_file on /\S+)").find(task).value_or(""));
  REQUIRE_THAT(stage.exec({"--calling-session-id=s", path}), Exits(0));
  check_input_was_found(stage, true);
}

TEST_CASE("a run with no session reads its spooled input too, and keeps none of it", "[sessions][input]") {
  const Stage stage({searches_input()});
  REQUIRE_THAT(stage.exec({"--no-session", "sum up"}, long_numbered_input()), Exits(0));
  check_input_was_found(stage, false);
  CHECK_THAT(stage.shell("grep -r 'line 25000' ~ $TMPDIR"), Exits(1));
}

TEST_CASE("a session that read its spooled input replays without a difference", "[sessions][input]") {
  const Stage stage({searches_input()});
  REQUIRE_THAT(stage.exec({"--init-session-id=s", "--untrusted-input", "sum up"}, long_numbered_input()),
               Exits(0));
  CHECK_THAT(stage.exec({"--replay=s"}), Exits(0));
}

TEST_CASE("kept input is masked, read-only, and opens nothing else of zero's state", "[sessions][input]") {
  const Stage stage(
      {runs("cd ~/.local/share/zero/sessions/s; head -n 1 input/*; cat events.jsonl; rm input/*"),
       says("done")});
  stage.exec({"--init-session-id=s", "--auto=low", "sum up"},
             concat(ModelServer::key, "\n", long_numbered_input()));
  CHECK_THAT(stage.model.last_seen().results.at(0), StartsWith("[REDACTED]\n") && !Contains("run_start"));
  CHECK(stage.shell("head -n 1 ~/.local/share/zero/sessions/s/input/*").out == "[REDACTED]\n");
}

TEST_CASE("the next run sweeps up what a killed one left, even if it needs no temp directory",
          "[sessions][input]") {
  const Stage stage({says("ok")});
  Background killed(stage.command({"zero", "exec", "task"}));
  killed.send(long_numbered_input());
  killed.await_error("waiting for the end of stdin");
  killed.signal(SIGKILL);
  killed.await_end();
  REQUIRE_FALSE(std::filesystem::is_empty(stage.tmp));
  REQUIRE_THAT(stage.exec({"other task"}), Exits(0));
  CHECK(std::filesystem::is_empty(stage.tmp));
}

TEST_CASE("a resumed model is told that the rest of a truncated result is gone", "[sessions][input]") {
  const Stage stage({runs("seq 100000"), says("ok")});
  REQUIRE_THAT(stage.exec({"count"}), Exits(0));
  for (const char* task : {"and now?", "thanks"}) REQUIRE_THAT(stage.exec({"--continue", task}), Exits(0));
  const auto tells_so = [](const std::string& text) { return contains(text, "ended with the earlier run"); };
  CHECK(std::ranges::count_if(stage.model.last_seen().user, tells_so) == 1);
}

TEST_CASE("a resume notices a change of a skill's description that keeps its length", "[sessions][input]") {
  const Stage stage({says("ok")});
  for (const std::string host : {"staging1", "staging2"}) {
    stage.write(stage.home / ".local/share/zero/skills/deploy/SKILL.md",
                concat("---\nname: deploy\ndescription: Deploy to ", host, "\n---\nRun make.\n"));
    REQUIRE_THAT(stage.exec(host == "staging1" ? Strings{"one"} : Strings{"--continue", "two"}), Exits(0));
    CHECK_THAT(stage.model.last_seen().system, Contains(host));
  }
}

}  // namespace
}  // namespace zero::test
