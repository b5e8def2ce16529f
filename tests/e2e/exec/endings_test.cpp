#include <nlohmann/json.hpp>

#include "support/check.hpp"
#include "support/stage.hpp"

namespace zero::test {
namespace {

/// A model that makes a new, harmless call in every turn.
Step never_done() {
  return decides([](const Seen& seen) -> Turn {
    return {.calls = {{"glob", concat(R"({"pattern": ")", seen.results.size(), "\"}")}},
            .output_tokens = seen.max_output > 0 ? std::min<int64_t>(seen.max_output, 1000) : 1000};
  });
}

Step writes(std::string_view path) {
  return calls("write_file", concat(R"({"content": "", "path": ")", path, "\"}"));
}

Step gives_up(std::string_view needs) {
  return calls("give_up", concat(R"({"reason": "no way", "needs": ")", needs, "\"}"));
}

struct Ending {
  std::vector<Step> script;
  std::string options;
  int status;
  std::string out;
  std::string complaint;  ///< part of stderr, which is empty if this is
  size_t requests;
};

void check_ending(const Ending& ending) {
  const Stage stage(ending.script);
  stage.configure(R"({"models": [{"id": "mock", "inputPrice": 1, "outputPrice": 1000}]})");
  stage.write("schema",
              "\uFEFF// saved by hand\r\n"
              R"({"type": "object", "required": ["n"]})");
  const Result result = stage.shell("zero exec task " + ending.options);
  INFO(ending.options << ", expecting: " << ending.complaint);
  CHECK_THAT(result, Exits(ending.status));
  CHECK(result.out == ending.out);
  CHECK_THAT(result.err, Contains(ending.complaint));
  CHECK(result.err.empty() == ending.complaint.empty());
  CHECK(stage.model.request_count() == ending.requests);
}

TEST_CASE("the exit status says how the run ended", "[exec]") {
  const Step ok = says("ok");
  const std::vector<Ending> endings{
      {{ok}, "", 0, "ok\n", "", 1},
      {{calls("absent", "{}"), calls("grep", "{\"pattern"), calls("grep", "{}"), ok}, "", 0, "ok\n", "", 4},
      {{ok}, "> /dev/full", 1, "", "No space left", 1},
      {{ok}, "--auto all", 2, "", "read, low, medium or high", 0},
      {{fails(401)}, "", 3, "", "401", 1},
      {{ok}, "--provider anthropic", 3, "", "set ANTHROPIC_API_KEY", 0},
      {{never_done()}, "--max-turns 3", 4, "", "limit of 3 turns; raise --max-turns", 4},
      {{calls("list_directory", "{}")}, "", 4, "", "stopped a loop: list_directory", 4},
      {{calls("absent", "{}")}, "", 4, "", "stopped a loop", 4},
      {{plays({.text = "half", .ending = Turn::Ending::cut})}, "", 4, "half\n", "cut short", 1},
      {{plays({.text = "half", .ending = Turn::Ending::filtered})}, "", 4, "", "filtered", 1},
      {{gives_up("nothing")}, "", 4, "", "gave up: no way", 1},
      {{gives_up("write")}, "--auto low", 4, "", "gave up: no way", 1},
      {{gives_up("write")}, "", 5, "", "--auto low", 1},
      {{gives_up("network")}, "--auto low", 5, "", "--auto medium", 1},
      {{gives_up("destructive")}, "--auto medium", 5, "", "--auto high", 1},
      {{writes("f"), ok}, "", 5, "ok\n", "lacked: --auto low", 3},
      {{writes("../f"), ok}, "--auto low", 5, "ok\n", "lacked: --add-dir /", 3},
      {{writes("f"), ok}, "--auto low --deny 'write_*'", 0, "ok\n", "refused write_file", 3},
      {{writes(".git/config"), ok}, "--auto low", 5, "ok\n", "file tools never write", 3},
      {{ok}, "--max-tokens 50", 6, "", "raise --max-tokens", 0},
      {{never_done()}, "--max-cost 2", 6, "", "raise --max-cost", 2},
      {{fails(429)}, "--max-retries 0", 75, "", "429", 1},
      {{fails(503, "", {{"Retry-After", "0"}})}, "--max-retries 1", 75, "", "retry 1 of 1", 2},
  };
  for (const Ending& ending : endings) check_ending(ending);
}

TEST_CASE("after an obstacle, only the model's word that the task was done gives 0", "[exec][status]") {
  const Step sorry = says("I could not");
  const Step done = calls("task_done", R"({"reason": "not needed"})");
  const Step not_done = gives_up("nothing");
  const Step both = plays({.calls = {{"task_done", "{}"}, {"give_up", R"({"reason": "no way"})"}}});
  const std::string said = "I could not\n";
  const std::vector<Ending> endings{
      {{writes("f"), sorry, done}, "", 0, said, "refused write_file", 3},
      {{writes("f"), sorry, not_done}, "", 5, said, "not done: no way; the task needed", 3},
      {{writes("f"), sorry, both}, "", 5, said, "not done: no way", 3},
      {{writes("f"), sorry, fails(503)}, "--max-retries 0", 5, said, "could not say whether", 3},
      {{runs("touch f"), sorry}, "", 5, said, "lacked: --auto low", 3},
      {{runs("touch f 2>&1 | tail -n 1"), sorry}, "", 5, said, "lacked: --auto low", 3},
      {{runs("touch f"), sorry, done}, "", 0, said, "blocked a write to f", 3},
      {{runs("touch f"), not_done}, "", 5, "", "lacked: --auto low", 2},
      {{calls("exec_command", R"({"cmd": "touch f"})"), sorry}, "", 5, said, "lacked: --auto low", 3},
      {{runs("false"), sorry}, "", 0, said, "", 2},
      // The user's own rules count only if the model says so.
      {{runs("true"), sorry}, "--deny bash", 0, said, "ruled out bash", 3},
      {{runs("true"), sorry, fails(401)}, "--deny bash", 0, said, "could not say whether", 3},
      {{runs("true"), sorry, not_done}, "--deny bash", 4, said, "not done: no way", 3},
      {{writes("schema"), sorry}, "--auto low --protect schema", 0, said, "by the user's --protect", 3},
      {{writes("schema"), sorry, not_done}, "--auto low --protect schema", 4, said, "not done", 3},
  };
  for (const Ending& ending : endings) check_ending(ending);
}

TEST_CASE("a --verify that passed from the start excuses nothing", "[exec][status]") {
  const Step ok = says("ok");
  const std::vector<Ending> endings{
      {{ok}, "--verify true", 0, "ok\n", "", 1},
      {{writes("f"), ok}, "--verify true", 5, "ok\n", "lacked: --auto low", 3},
      {{never_done()}, "--verify true --max-turns 2", 4, "", "limit of 2 turns", 3},
      {{calls("list_directory", "{}")}, "--verify true", 4, "", "stopped a loop", 4},
      {{gives_up("nothing")}, "--verify true", 4, "", "gave up", 1},
      {{writes("f"), ok}, "--auto low --verify '! ls f'", 4, "", "--verify still fails", 5},
  };
  for (const Ending& ending : endings) check_ending(ending);
}

TEST_CASE("a --verify that the sandbox blocks is reported before anything is spent", "[exec][status]") {
  const Step ok = says("ok");
  const std::vector<Ending> endings{
      {{ok}, "--verify 'touch built'", 5, "", "lacked: --auto low", 0},
      {{ok}, "--auto low --verify 'touch ~/log'", 5, "", "lacked: --add-dir", 0},
      {{ok}, "--auto low --verify \"curl -sS $OPENAI_BASE_URL\"", 5, "", "lacked: --allow-net localhost:", 0},
      // A block that the command gets over may have nothing to do with its failure.
      {{writes("fixed"), ok},
       "--auto low --verify 'touch ~/log; seq 20; ls fixed'",
       0,
       "ok\n",
       "--add-dir",
       2},
      {{ok}, "--auto low --verify 'touch ~/log || ! seq 20'", 5, "", "still fails", 4},
  };
  for (const Ending& ending : endings) check_ending(ending);
}

TEST_CASE("--output-schema prints JSON that fits, or nothing", "[exec]") {
  const std::string options = "--output-schema schema";
  const Step good = says(R"({"n": 1})");
  const std::vector<Ending> endings{
      {{says("```json\n{\"n\": 1}\n```")}, options, 0, "{\"n\": 1}\n", "", 1},
      {{plays({.text = R"({"n": 0})", .calls = {{"list_directory", "{}"}}}), good},
       options,
       0,
       "{\"n\": 1}\n",
       "",
       2},
      {{says("prose"), says("{}"), good}, options, 0, "{\"n\": 1}\n", "", 3},
      {{says("{}")}, options, 4, "", "/n is required", 4},
      {{says(R"({"n": 1} and prose)")}, options, 4, "", "not JSON", 4},
      {{plays({.text = R"({"n": 1})", .ending = Turn::Ending::cut})}, options, 4, "", "cut short", 1},
  };
  for (const Ending& ending : endings) check_ending(ending);
}

TEST_CASE("--verify decides the status", "[exec]") {
  const Step ok = says("ok");
  const std::string options = "--skip-permissions-unsafe --auto low --verify 'ls fixed'";
  const std::vector<Ending> endings{
      {{says("too soon"), writes("fixed"), ok}, options, 0, "ok\n", "", 3},
      {{ok}, options, 4, "", "--verify still fails: ls: cannot access 'fixed'", 4},
      {{writes("../f"), writes("fixed"), ok}, options, 0, "ok\n", "refused write_file", 3},
      {{writes("../f"), ok}, options, 5, "", "--add-dir", 5},
      {{writes("fixed")}, options + " --max-turns 1", 0, "", "--verify now passes", 2},
      {{writes("other")}, options + " --max-turns 1", 4, "", "limit of 1 turn", 2},
      {{ok}, "--verify ' '", 2, "", "needs a command", 0},
  };
  for (const Ending& ending : endings) check_ending(ending);
}

TEST_CASE("the model is told what is demanded, and why its answer was sent back", "[exec]") {
  const Stage stage({says("[]"), says("{}")});
  stage.write("schema", R"({"type": "object"})");
  stage.exec(
      {"task", "--skip-permissions-unsafe", "--output-schema", "schema", "--verify", "seq 7 8; false"});
  const Seen seen = stage.model.seen(2);
  CHECK_THAT(seen.system, Contains("seq 7 8; false") && Contains(R"({"type":"object"})"));
  CHECK_THAT(seen.user.at(2), Contains("rejected") && Contains("object"));
  CHECK_THAT(seen.user.at(3), Contains("7\n8\n[exit status 1]"));
}

TEST_CASE("the time limit ends a silent model, a command and --verify alike", "[exec]") {
  const Step step = GENERATE(stalls(), runs("tail -f /dev/null"), says("ok"));
  const Result result = Stage({step}).exec(
      {"task", "--timeout", "300ms", "--skip-permissions-unsafe", "--verify", "tail -f /dev/null"});
  CHECK_THAT(result, Exits(6));
  CHECK_THAT(result.err, EndsWith("zero: the time limit of 300ms ran out; raise --timeout\n"));
}

TEST_CASE("a token budget caps the answer that is asked for, and is not overrun", "[exec]") {
  const Stage stage({never_done()});
  const Result result = stage.exec({"task", "--max-tokens", "4000", "-o", "stream-json"});
  CHECK_THAT(result, Exits(6));
  int64_t spent = 0;
  for (const Json& usage : json_lines(result.out, "usage")) spent += json::count(usage, "totalTokens");
  CHECK((spent > 2000 && spent <= 4000));
  CHECK(stage.model.seen(0).max_output < 4000);
  CHECK(stage.model.seen(1).max_output <= stage.model.seen(0).max_output - 1100);
}

TEST_CASE("calls that follow give_up in its turn are not run", "[exec]") {
  const Stage stage({plays(
      {.calls = {{"give_up", R"({"reason": "no"})"}, {"write_file", R"({"path": "f", "content": ""})"}}})});
  CHECK_THAT(stage.exec({"task", "--auto", "low"}), Exits(4));
  CHECK_FALSE(stage.exists("f"));
}

TEST_CASE("with no home, or one that can't be written, it runs and warns once", "[exec]") {
  // Not even root can make a directory in /proc.
  const std::string home = GENERATE("env -u HOME", "HOME=/proc/sys", "HOME=/proc/absent");
  const Stage stage({calls("list_directory", "{}"), runs("echo hi"), says("ok")});
  const Result result = stage.shell(home + " zero exec --skip-permissions-unsafe task");
  CHECK_THAT(result, Exits(0));
  CHECK(result.out == "ok\n");
  CHECK_THAT(result.err, StartsWith("zero: this run is not recorded: "));
  CHECK(split(result.err, "\n").size() == 1);
}

}  // namespace
}  // namespace zero::test
