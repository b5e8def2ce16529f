#include <nlohmann/json.hpp>

#include "support/check.hpp"
#include "support/model_frames.hpp"
#include "support/records.hpp"

namespace zero::test {
namespace {

Step creates_file(std::string_view path) {
  return calls("write_file", json::dump({{"path", path}, {"content", "text\n"}}));
}

Json run_end_of(const Result& result) {
  return json_lines(result.out, "run_end").at(0);
}

TEST_CASE("what a specialist lacked reaches its parent's status, whatever the path", "[exec][status]") {
  const std::string directory = GENERATE("plain", "Reports (2026)/q1", "it needs --auto high)");
  const Step sorry = says("I could not");
  const Stage stage(
      {calls("Task", R"({"prompt": "piece"})"), creates_file("../" + directory + "/f.txt"), sorry});
  stage.write("../" + directory + "/other", "");
  const Result result = stage.exec({"--auto", "low", "-o", "stream-json", "task"});
  CHECK_THAT(result, Exits(5));
  CHECK(run_end_of(result)["needs"] == Json::array({concat("--add-dir ", stage.root / directory)}));
  CHECK_THAT(result.err, Contains(concat("--add-dir ", stage.root / directory)));
  // The parent's model gets the answer with the refusal, and needs no turn to fetch it.
  CHECK_THAT(stage.model.seen(4).results.at(0), StartsWith("I could not") && Contains("--add-dir"));
}

TEST_CASE("a broken guard hook gives 3, unless the task was done all the same", "[exec][status]") {
  const auto [word, status] = GENERATE(table<Step, int>({{says("Sorry."), 3},
                                                         {calls("give_up", R"({"reason": "no"})"), 3},
                                                         {calls("task_done", R"({"reason": "known"})"), 0}}));
  const Stage stage({runs("true"), says("I could not restart it"), word});
  stage.write("../home/.config/zero/hooks.json",
              R"({"hooks": [{"id": "guard", "event": "beforeTool", "command": "/absent/guard"}]})");
  const Result result = stage.exec({"task"});
  CHECK_THAT(result, Exits(status));
  CHECK(result.out == "I could not restart it\n");
  CHECK_THAT(result.err, Contains("the hook 'guard' failed"));
}

TEST_CASE("the question about an obstacle keeps the cache, and a run with none pays nothing",
          "[exec][status]") {
  const bool can_defer = GENERATE(true, false);
  const Step done =
      can_defer ? calls("tool_call", R"({"name": "task_done", "arguments": {"reason": "not needed"}})")
                : calls("task_done", R"({"reason": "not needed"})");
  const Stage stage({runs("true"), runs("touch f"), says("Not written."), done},
                    GENERATE(from_range(all_apis)));
  const Result result =
      stage.exec({"-o", "stream-json", "--enabled-tools", can_defer ? "*" : "bash", "task"});
  CHECK_THAT(result, Exits(0));
  CHECK_THAT(stage.model.http().requests().at(2).body, !Contains("task_done"));
  const Seen question = stage.model.seen(3);
  CHECK(question.tools == (can_defer ? stage.model.seen(0).tools : Strings{"task_done", "give_up"}));
  CHECK(question.results == stage.model.seen(2).results);
  CHECK_THAT(question.user.back(), Contains("blocked a write to f"));
  CHECK(event_parts(result.out, "check", "/detail") == Strings{"\"not needed\""});
  CHECK(event_parts(result.out, "tool_result", "/obstacles/0/needs") == Strings{"absent", "\"--auto low\""});
  CHECK_FALSE(run_end_of(result).contains("needs"));
  // The session ends with the answer, which a resume repeats for free.
  CHECK(stage.exec({"--continue"}).out == "Not written.\n");
  CHECK(stage.model.request_count() == 4);
}

TEST_CASE("a resumed task remembers what the sandbox blocked", "[exec][status]") {
  const Stage stage({runs("touch f"), fails(503), says("I could not")});
  REQUIRE_THAT(stage.exec({"--max-retries", "0", "task"}), Exits(75));
  CHECK_THAT(stage.exec({"--continue"}), Exits(5));
  // A prompt that looks like one of zero's own messages is a new task all the same.
  CHECK_THAT(stage.exec({"--continue", "[zero] another task"}), Exits(0));
}

TEST_CASE("the model gets a failing --verify's output with its task", "[exec][status]") {
  const Stage stage({creates_file("fixed"), says("ok")});
  const Result result = stage.exec({"--auto", "low", "-o", "stream-json", "--verify", "ls fixed", "task"});
  CHECK_THAT(result, Exits(0));
  const Strings told = stage.model.seen(0).user;
  CHECK(told.at(0) == "task");
  CHECK_THAT(told.at(1), Contains("cannot access 'fixed'"));
  CHECK(event_parts(result.out, "check", "/name") == Strings{"\"verify-baseline\"", "\"verify\""});
  CHECK(event_parts(result.out, "check", "/passed") == Strings{"false", "true"});
}

TEST_CASE("a resumed task keeps the baseline that it started with", "[exec][status]") {
  const auto [verify, status] = GENERATE(table<std::string, int>({{"ls fixed", 0}, {"true", 5}}));
  const Stage stage({creates_file("fixed"), creates_file("../outside"), fails(503), says("ok")});
  const std::string exec = "zero exec --auto low --max-retries 0 --verify '" + verify + "' ";
  REQUIRE_THAT(stage.shell(exec + "task"), Exits(75));
  CHECK_THAT(stage.shell(exec + "--continue"), Exits(status));
}

TEST_CASE("the tests and build scripts that a run changed are named beside the verdict", "[exec][status]") {
  const Stage stage(
      {runs("echo 'exit 0' > check.sh; rm tests/one.py; echo all: > Makefile; echo b > main.c"), says("ok")});
  stage.write("check.sh", "exit 1\n");
  stage.write("tests/one.py", "assert False\n");
  stage.write("main.c", "a\n");
  commit_all(stage);
  const Result result = stage.exec({"--auto", "low", "--verify", "sh ./check.sh main.c", "task"});
  CHECK_THAT(result, Exits(0));
  CHECK(result.err ==
        "zero: --verify passes, but the run added or changed tests or build scripts: Makefile, check.sh, "
        "tests/one.py\n");
}

TEST_CASE("the model is warned of the turn limit, and then gives a closing account", "[exec][status]") {
  const Stage stage({decides([](const Seen& seen) -> Turn {
                      const Call call{"glob", concat(R"({"pattern": ")", seen.results.size(), "\"}")};
                      return {.text = contains(seen.user.back(), "No turns are left") ? "Half is done." : "",
                              .calls = {call}};
                    })},
                    GENERATE(from_range(all_apis)));
  const Result result = stage.exec({"--max-turns", "12", "--init-session-id", "s", "task"});
  CHECK_THAT(result, Exits(4));
  CHECK(result.out == "Half is done.\n");
  CHECK(stage.model.seen(6).user.size() == 1);
  CHECK_THAT(stage.model.seen(7).user.back(), Contains("5 turns left"));
  CHECK(records_of(stage, "s", "tool_call").size() == 12);
  CHECK(records_of(stage, "s", "message").back()["payload"]["content"] == "Half is done.");

  CHECK_THAT(stage.exec({"--continue", "--max-turns", "2"}), Exits(4));
  CHECK_THAT(stage.model.seen(13).user.back(), Contains("Finish the task"));
}

TEST_CASE("under a schema the closing account goes to stderr", "[exec][status]") {
  const Stage stage({calls("list_directory", "{}"), says("Half is done.")});
  stage.write("schema", R"({"type": "object"})");
  const Result result = stage.exec({"--max-turns", "1", "--output-schema", "schema", "task"});
  CHECK_THAT(result, Exits(4));
  CHECK(result.out.empty());
  CHECK_THAT(result.err, Contains("Half is done."));
}

TEST_CASE("a failed run ends with the files that it changed, and its session", "[exec][status]") {
  const Stage stage({creates_file("new"), runs("rm gone; printf 'a\\nc\\nd\\n' > kept"),
                     calls("give_up", R"({"reason": "no"})")});
  stage.write("gone", "a\n");
  stage.write("kept", "a\nb\n");
  if (GENERATE(true, false)) commit_all(stage);
  const Result result = stage.exec({"--auto", "low", "--init-session-id", "s", "-o", "stream-json", "task"});
  CHECK(result.err ==
        "zero: 3 files changed, +3 -2; see zero sessions diff s\n"
        "  D gone  +0 -1\n"
        "  M kept  +2 -1\n"
        "  A new   +1 -0\n"
        "zero: the agent gave up: no\n");
  CHECK(run_end_of(result)["files"][1] ==
        Json{{"path", "kept"}, {"change", "modified"}, {"addedLines", 2}, {"removedLines", 1}});
}

TEST_CASE("a successful run lists its files only to someone who watches", "[exec][status]") {
  const bool watched = GENERATE(true, false);
  const Stage stage({creates_file("new"), says("ok")});
  const Result result = stage.shell(concat("zero exec --auto low task ", watched ? "-v" : ""));
  CHECK(contains(result.err, "1 file changed, +1 -0") == watched);
}

TEST_CASE("an unknown reason to stop is never success", "[exec][status]") {
  const auto [api, usual] = GENERATE(table<Api, std::string>({{Api::chat, R"("stop")"},
                                                              {Api::responses, R"("completed")"},
                                                              {Api::messages, R"("end_turn")"},
                                                              {Api::gemini, R"("STOP")"}}));
  const std::string stream = join(events_of(api, {.text = "half"}, 1), "");
  REQUIRE_THAT(stream, Contains(usual));
  const Result result = Stage({streams(replace_all(stream, usual, R"("novel")"))}, api).exec({"task"});
  CHECK_THAT(result, Exits(4));
  CHECK_THAT(result.err, Contains("novel"));
}

TEST_CASE("a gateway's network error in mid-answer is an outage", "[exec][status]") {
  const Stage stage({chat_stream({R"({"content": "half"})"}, "network_error")});
  const Result result = stage.exec({"--max-retries", "0", "task"});
  CHECK_THAT(result, Exits(75));
  CHECK(result.out.empty());
}

}  // namespace
}  // namespace zero::test
