#include <algorithm>
#include <csignal>
#include <nlohmann/json.hpp>
#include "support/background.hpp"
#include "support/check.hpp"
#include "support/records.hpp"
#include "support/skip.hpp"

namespace zero::test {
namespace {

Step looks_at_notes() {
  return plays(
      {.text = "Looking.", .calls = {{"read_file", R"({"path": "notes"})"}}, .reasoning = "where are they"});
}

TEST_CASE("a resumed session sends what was sent before, with its reasoning, and then the new task",
          "[sessions]") {
  const Api api = GENERATE(from_range(all_apis));
  INFO(name_of(api));
  const Stage stage({looks_at_notes(), says("One line."), says("Two words.")}, api);
  stage.write("notes", "buy milk\n");
  REQUIRE_THAT(stage.exec({"how many lines?"}), Exits(0));
  const Result resumed = stage.exec({"--continue", "and words?"});
  REQUIRE_THAT(resumed, Exits(0));
  CHECK(resumed.out == "Two words.\n");
  CHECK(resumed.err.empty());

  Json before = stage.model.http().requests().at(1).json();
  Json after = stage.model.http().requests().at(2).json();
  const char* list = api == Api::responses ? "input" : api == Api::gemini ? "contents" : "messages";
  // The mark for the provider's cache moves on with the last message.
  const auto without_marks = [](const Json& value) {
    return replace_all(json::dump(value), R"("cache_control":{"type":"ephemeral"},)", "");
  };
  for (size_t i = 0; i < before[list].size(); ++i)
    CHECK(without_marks(before[list][i]) == without_marks(after[list][i]));
  CHECK(contains(json::dump(after), "where are they") == contains(json::dump(before), "where are they"));
  if (api != Api::chat) CHECK(contains(json::dump(after), "signed:"));
  before.erase(list);
  after.erase(list);
  CHECK(before == after);
  CHECK(stage.model.last_seen().user == Strings{"how many lines?", "and words?"});
}

TEST_CASE(
    "a session resumes on another provider, or at another level, without the reasoning bound to the old",
    "[sessions]") {
  const Api first = GENERATE(from_range(all_apis));
  Stage stage({looks_at_notes(), says("One line."), says("Yes.")}, first);
  stage.write("notes", "buy milk\n");
  REQUIRE_THAT(stage.exec({"--init-session-id", "s", "how many lines?"}), Exits(0));
  for (const Api next : all_apis) {
    INFO(name_of(first) << " to " << name_of(next));
    stage.model.offer_to(stage.environment, next);
    REQUIRE_THAT(stage.exec({"--fork", "s", "--auto", next == first ? "low" : "read", "sure?"}), Exits(0));
    CHECK(stage.model.last_seen().results == Strings{"1\tbuy milk\n"});
    CHECK_THAT(stage.model.http().requests().back().body, !Contains("signed:"));
  }
}

TEST_CASE("a session is named by its id, a unique start of it, last, or its workspace", "[sessions]") {
  const Stage stage({says("ok")});
  stage.write("other/file", "");
  for (const std::string id : {"alpha-2", "alpha-1"})
    REQUIRE_THAT(stage.exec({"--init-session-id", id, "task " + id}), Exits(0));
  REQUIRE_THAT(stage.exec({"-C", "other", "--init-session-id", "beta", "task beta"}), Exits(0));
  const auto first_task_after = [&](Strings flags) {
    flags.insert(flags.end(), {"--", "more"});
    REQUIRE_THAT(stage.exec(flags), Exits(0));
    return stage.model.last_seen().user.front();
  };
  CHECK(first_task_after({"--resume", "last"}) == "task beta");
  CHECK_THAT(stage.model.last_seen().system, Contains(stage.work / "other"));
  CHECK(first_task_after({"--continue"}) == "task alpha-1");
  CHECK(first_task_after({"--resume", "b"}) == "task beta");
  CHECK(first_task_after({"--resume"}) == "task alpha-1");
  CHECK(first_task_after({"--resume=alpha-2"}) == "task alpha-2");
  REQUIRE_THAT(stage.exec({"--resume", "and then this"}), Exits(0));
  CHECK(stage.model.last_seen().user == Strings{"task alpha-2", "more", "and then this"});
}

TEST_CASE("wrong use of the session options is refused before any request", "[sessions]") {
  const Stage stage({says("ok")});
  stage.write("empty/file", "");
  REQUIRE_THAT(stage.exec({"--init-session-id", "a1", "x"}), Exits(0));
  REQUIRE_THAT(stage.exec({"--init-session-id", "a2", "x"}), Exits(0));
  const auto [flags, message] = GENERATE(table<Strings, std::string>({
      {{"--resume", "a"}, "a1, a2"},
      {{"--resume", "nope"}, "no session 'nope'"},
      {{"--resume", "../a1"}, "takes letters"},
      {{"--continue", "-C", "empty"}, "no session in"},
      {{"--init-session-id", "a1"}, "exists already"},
      {{"--init-session-id", "../x"}, "letters, digits"},
      {{"--resume", "a1", "--fork", "a2"}, "cannot be used with"},
      {{"--no-session", "--continue"}, "cannot be used with"},
      {{"--worktree-dir", "x"}, "needs --worktree"},
      {{"--worktree", "x"}, "needs a git checkout"},
      {{"--replay", "a1"}, "takes no prompt"},
  }));
  Strings words = flags;
  words.insert(words.end(), {"--", "more"});
  const Result result = stage.exec(words);
  CHECK_THAT(result, Exits(2));
  CHECK_THAT(result.err, Contains(message));
  CHECK(stage.model.request_count() == 2);
  CHECK(records_of(stage, "a1", "run_start").size() == 1);
}

TEST_CASE("a fork leaves its parent alone, and keeps its model and system text", "[sessions]") {
  const Stage stage({says("ok")});
  REQUIRE_THAT(stage.exec({"--init-session-id", "parent", "-m", "special", "--system", "Be terse.",
                           "--session-title", "A title", "one"}),
               Exits(0));
  const std::vector<Json> parent = records_of(stage, "parent");
  REQUIRE_THAT(stage.exec({"--fork", "parent", "--init-session-id", "copy", "two"}), Exits(0));
  CHECK(stage.model.last_seen().user == Strings{"one", "two"});
  CHECK(stage.model.last_seen().system == stage.model.seen(0).system);
  CHECK(stage.model.http().requests().back().json()["model"] == "special");
  CHECK(records_of(stage, "parent") == parent);
  const Json sessions = json_from(stage, {"sessions", "--json"});
  CHECK(sessions[0]["kind"] == "fork");
  CHECK(sessions[0]["parentSessionId"] == "parent");
  CHECK(sessions[1]["title"] == "A title");
  CHECK(json_from(stage, {"usage", "--json"})["total"]["requests"] == 2);
}

TEST_CASE("--no-session keeps only the spend", "[sessions]") {
  const Stage stage({says("ok")});
  const Result result = stage.exec({"--no-session", "hi"});
  CHECK_THAT(result, Exits(0));
  CHECK(result.err.empty());
  CHECK(json_from(stage, {"sessions", "--json"}).empty());
  CHECK(ledger_of(stage).size() == 1);
}

TEST_CASE("resuming with no prompt finishes the task, or repeats its answer for free", "[sessions]") {
  const Stage stage({looks_at_notes(), fails(503), says("One line.")});
  stage.write("notes", "buy milk\n");
  REQUIRE_THAT(stage.exec({"--max-retries", "0", "how many lines?"}), Exits(75));
  for (int i = 0; i < 2; ++i) {
    const Result result = stage.exec({"--continue"});
    CHECK_THAT(result, Exits(0));
    CHECK(result.out == "One line.\n");
    CHECK(stage.model.request_count() == 3);
  }
  CHECK(stage.model.last_seen().user == Strings{"how many lines?"});
}

TEST_CASE("a task that was refused a permission stays blocked when it is resumed without it", "[sessions]") {
  const Stage stage(
      {calls("write_file", R"({"path": "new", "content": "x"})"), fails(503), says("I could not.")});
  REQUIRE_THAT(stage.exec({"--max-retries", "0", "write"}), Exits(75));
  CHECK_THAT(stage.exec({"--continue"}), Exits(5));
}

TEST_CASE("a live session has one writer, and after a kill its call is neither lost nor run again",
          "[sessions]") {
  const Stage stage({plays({.calls = {{"bash", R"({"command": "echo once >>count; exec sleep 600"})"},
                                      {"bash", R"({"command": "touch second"})"}}}),
                     says("done")});
  Background run(stage.command({"zero", "exec", "-n", "--auto", "low", "--init-session-id", "s", "work"}));
  await_change(stage.work, [&] { return stage.exists("count") && !stage.read("count").empty(); });
  Background follower(stage.command({"zero", "sessions", "show", "s", "--follow"}));
  follower.await_line("echo once");
  for (const Strings& writer :
       {Strings{"exec", "--resume", "s", "x"}, {"sessions", "rewind", "s"}, {"sessions", "rm", "s"}})
    CHECK_THAT(stage.zero(writer), Exits(75));
  CHECK(stage.zero({"sessions", "prune", "--older-than", "0"}).out.empty());
  CHECK(json_from(stage, {"sessions", "--json"})[0]["status"] == "running");

  run.signal(SIGKILL);
  run.await_end();
  CHECK_THAT(follower.await_end(), Exits(0));
  CHECK(json_from(stage, {"sessions", "--status", "killed", "--json"}).size() == 1);
  REQUIRE_THAT(stage.exec({"--resume", "s", "--auto", "low"}), Exits(0));
  const Strings results = stage.model.last_seen().results;
  REQUIRE(results.size() == 2);
  CHECK_THAT(results[0], Contains("outcome is unknown"));
  CHECK_THAT(results[1], Contains("was not run"));
  CHECK(stage.read("count") == "once\n");
  CHECK(!stage.exists("second"));
  CHECK(json_from(stage, {"sessions", "--json"})[0]["status"] == "success");
}

TEST_CASE("a secret that became known since is masked in a resumed history", "[sessions]") {
  const Stage stage({says("ok")});
  REQUIRE_THAT(stage.exec({"use qzv81xk27wpd5"}), Exits(0));
  stage.write("app/.env", "API_TOKEN=qzv81xk27wpd5\n");
  REQUIRE_THAT(stage.exec({"--continue", "again"}), Exits(0));
  CHECK_THAT(stage.model.http().requests().back().body, !Contains("qzv81xk27wpd5"));
  for (const char* format : {"jsonl", "md", "html"})
    CHECK_THAT(stage.zero({"sessions", "export", "last", "--format", format}).out,
               !Contains("qzv81xk27wpd5"));
}

TEST_CASE("a session of the Go program lists, shows, rewinds and resumes, and its spend outlives it",
          "[sessions]") {
  const Api api = GENERATE(from_range(all_apis));
  const Stage stage({says("8080.")}, api);
  install_sample(stage, "go-sessions");
  stage.write("server.conf", "port = 8080\n");
  CHECK_THAT(stage.zero({"sessions"}).out, Contains("2026-03-01 09:30") && Contains("move the server"));
  CHECK_THAT(stage.zero({"sessions", "show", "zero_"}).out,
             Contains("call read_file") && Contains("It listens on 8080"));
  CHECK_THAT(stage.zero({"sessions", "check"}), Exits(0));
  REQUIRE_THAT(stage.exec({"--continue", "which port?"}), Exits(0));
  CHECK(stage.model.last_seen().results == Strings{"port = 80", "Wrote server.conf"});

  // The file is newer than the session, and the Go program didn't record what it wrote.
  CHECK_THAT(stage.zero({"sessions", "rewind", "last"}), Exits(1));
  CHECK_THAT(stage.zero({"sessions", "rewind", "last", "--force"}), Exits(0));
  CHECK(stage.read("server.conf") == "port = 80\n");

  const Strings in_march{"usage", "--json", "--until", "2026-03-31"};
  const Json spend = json_from(stage, in_march);
  CHECK(spend["total"]["totalTokens"] == 3100);
  CHECK(spend["total"]["totalCost"] == 0.0053);
  REQUIRE_THAT(stage.zero({"sessions", "rm", "last"}), Exits(0));
  CHECK(json_from(stage, in_march) == spend);
}

TEST_CASE("version 1 of the session log and the ledger opens whole, and a newer one is refused by name",
          "[sessions]") {
  const Stage stage({says("Yes.")});
  install_sample(stage, "sessions-v1");
  stage.write("server.conf", "port = 8080\n");
  stage.write("restarted", "");
  CHECK_THAT(stage.zero({"sessions", "check"}), Exits(0));
  CHECK_THAT(stage.zero({"sessions", "diff", "sample"}).out,
             Contains("-port = 80\n+port = 8080\n") && Contains("b/restarted"));
  CHECK(json_from(stage, {"usage", "--json"})["total"]["totalCost"] == 0.36);
  REQUIRE_THAT(stage.exec({"--fork", "sample", "is it done?"}), Exits(0));
  CHECK(stage.model.last_seen().results.size() == 2);

  REQUIRE_THAT(
      stage.shell(
          R"(cd ~/.local/share/zero; rm -r cache; sed -i 's/"version":1/"version":99/' sessions/sample/events.jsonl usage/*.jsonl)"),
      Exits(0));
  for (const Strings& command :
       {Strings{"exec", "--resume", "sample", "x"}, {"sessions", "show", "sample"}, {"usage"}}) {
    const Result result = stage.zero(command);
    CHECK_THAT(result, Exits(3));
    CHECK_THAT(result.err, Contains("version 99"));
  }
  CHECK(json_from(stage, {"sessions", "--status", "unreadable", "--json"}).size() == 1);
}

TEST_CASE("a replayed session costs nothing, and reports the results that differ", "[sessions]") {
  const Stage stage({looks_at_notes(), runs("pwd; echo $TMPDIR; seq 100000"), says("One line.")});
  stage.write("notes", "buy milk\n");
  stage.write("clone/notes", "buy milk\n");
  REQUIRE_THAT(stage.exec({"--init-session-id", "s", "how many lines?"}), Exits(0));
  const Result same = stage.exec({"--replay", "s"});
  CHECK_THAT(same, Exits(0));
  CHECK(same.out == "One line.\n");
  CHECK_THAT(stage.exec({"--replay", "s", "--deny", "bash"}).err,
             Contains("call 2 (bash) differs") && Contains("1 of 2 results"));
  stage.write("notes", "buy bread\n");
  const Result other = stage.exec({"--replay", "s"});
  CHECK_THAT(other, Exits(1));
  CHECK_THAT(other.err, Contains("call 1 (read_file) differs") && Contains("buy bread"));
  CHECK(stage.model.request_count() == 3);
  CHECK(ledger_of(stage).size() == 3);
}

TEST_CASE("--worktree leaves the checkout alone, and its session resumes there", "[sessions]") {
  if (!have_program("git")) return;
  const Stage stage({runs(concat("echo new >file && git commit -qam change && pwd")), says("done"),
                     runs("cat file"), says("done")});
  stage.write("sub/file", "old\n");
  commit_all(stage);
  stage.write("sub/task", "change it");
  REQUIRE_THAT(stage.shell("printf '#!/bin/sh\ntouch ~/hook-ran\n' >.git/hooks/post-checkout; chmod +x "
                           ".git/hooks/post-checkout"),
               Exits(0));
  REQUIRE_THAT(stage.exec({"-C", "sub", "--worktree", "nightly", "--auto", "low", "-f", "task"}), Exits(0));
  CHECK_THAT(stage.model.last_seen().results[0],
             Contains("/.local/state/zero/worktrees/work-") && Contains("/nightly/sub"));
  CHECK(stage.read("sub/file") == "old\n");
  CHECK(stage.shell("git show zero/nightly:sub/file").out == "new\n");
  CHECK(!stage.exists(stage.home / "hook-ran"));
  REQUIRE_THAT(stage.exec({"-C", "sub", "--continue", "show it"}), Exits(0));
  CHECK(stage.model.last_seen().results[1] == "new\n");

  const Result unnamed = stage.exec({"--worktree-dir", stage.root / "trees", "-w", "do it again"});
  CHECK_THAT(unnamed, Exits(0));
  CHECK_THAT(unnamed.err, Contains(concat("working in ", stage.root / "trees")));
}

}  // namespace
}  // namespace zero::test
