#include <csignal>

#include "e2e/hooks/hooked.hpp"
#include "support/background.hpp"
#include "support/records.hpp"

namespace zero::test {
namespace {

using Part = std::function<Turn(const Seen&)>;

/// Like std::latch, but a test that goes wrong fails rather than hangs.
class Headcount {
 public:
  void arrive() {
    const std::lock_guard lock(mutex_);
    ++count_;
    changed_.notify_all();
  }
  bool reaches(size_t count) {
    std::unique_lock lock(mutex_);
    return changed_.wait_for(lock, 1min, [&] { return count_ >= count; });
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  size_t count_ = 0;
};

bool is_of_child(const Seen& seen) {
  return seen.user.at(0).starts_with("piece");
}

/// One model for a parent and its children, whose prompts start with "piece".
Step family(Part parent, Step child) {
  return [parent = decides(std::move(parent)), child = std::move(child)](const HttpRequest& request,
                                                                         HttpConnection& connection) {
    (is_of_child(read_request(request)) ? child : parent)(request, connection);
  };
}

Call task_call(Json more = Json::object()) {
  more["prompt"] = "piece";
  return {"Task", json::dump(more)};
}

std::string task_id_in(const std::string& result) {
  const std::string rest = result.substr(result.find("task_id ") + 8);
  return rest.substr(0, rest.find_first_of(":,"));
}

Call about_task(const char* tool, const std::string& result, Json more = Json::object()) {
  more["task_id"] = task_id_in(result);
  return {tool, json::dump(more)};
}

/// Makes these calls, and then answers with the last result.
Part once(std::vector<Call> calls) {
  return [calls = std::move(calls)](const Seen& seen) {
    return seen.results.empty() ? Turn{.calls = calls} : Turn{.text = seen.results.back()};
  };
}

Turn three_in_background(const Seen& seen) {
  if (seen.results.empty()) return {.calls = std::vector(3, task_call({{"run_in_background", true}}))};
  if (seen.results.size() > 3) return {.text = join({seen.results.begin() + 3, seen.results.end()}, "\n")};
  Turn turn;
  for (const std::string& result : seen.results) turn.calls.push_back(about_task("TaskOutput", result));
  return turn;
}

TEST_CASE("three background specialists run at once, and each is counted once", "[extension]") {
  // None gets its answer until all three have asked.
  Headcount asking;
  const Stage stage({family(three_in_background, decides([&](const Seen&) {
                              asking.arrive();
                              return Turn{.text = asking.reaches(3) ? "piece done" : "alone"};
                            }))});
  stage.configure(priced_config());
  const Result result = stage.exec({"--init-session-id", "top", "--job", "j", "-o", "stream-json", "go"});
  REQUIRE_THAT(result, Exits(0));
  for (size_t i = 3; i < 6; ++i) CHECK_THAT(stage.model.last_seen().results.at(i), StartsWith("piece done"));

  const Json report = json_from(stage, {"usage", "--by", "job", "--json"});
  CHECK(report["total"]["requests"] == 6);
  CHECK(report["buckets"].size() == 1);
  const Json spent = json_lines(result.out, "run_end").at(0).at("usage");
  CHECK(spent.at("totalTokens") == report["total"]["totalTokens"]);
  CHECK(spent.at("costUsd") == report["total"]["totalCost"]);
  const Json tree = json_from(stage, {"sessions", "tree", "top", "--json"});
  REQUIRE(tree.at("children").size() == 3);
  for (const Json& child : tree.at("children")) {
    const std::string id = child.at("session").at("sessionId");
    CHECK(json_from(stage, {"usage", "--session", id, "--json"})["total"]["requests"] == 1);
    const Json start = records_of(stage, id, "run_start").at(0).at("payload");
    CHECK(
        (start.at("depth") == 1 && start.at("agentName") == "worker" && start.contains("callingToolUseId")));
  }
}

Step searches_for_ever() {
  return decides([](const Seen& seen) {
    const Json pattern{{"pattern", concat("x", seen.results.size())}};
    return Turn{.calls = {{"glob", json::dump(pattern)}}, .prompt_tokens = 1200};
  });
}

TEST_CASE("specialists stop at their parent's budget", "[extension]") {
  const auto [flag, cap, field] = GENERATE(table<std::string, double, std::string>(
      {{"--max-tokens=20000", 20'000, "totalTokens"}, {"--max-cost=25", 25, "totalCost"}}));
  const Stage stage({family(three_in_background, searches_for_ever())});
  stage.configure(priced_config());
  const Result result = stage.exec({flag, "go"});
  REQUIRE_THAT(result, Exits(0));
  const Strings endings = split(result.out, "\n");
  REQUIRE(endings.size() == 3);
  for (const std::string& ending : endings) CHECK_THAT(ending, Contains("over_budget"));
  const double spent = json_from(stage, {"usage", "--json"})["total"][field];
  CHECK((spent > cap / 4 && spent <= cap));
}

TEST_CASE("the specialists of a map's runs share its budget", "[extension]") {
  const Stage stage({family(three_in_background, searches_for_ever())});
  CHECK_THAT(stage.zero({"map", "--max-tokens=20000", "go"}, "a\nb\nc\nd\ne\nf\ng\nh\n"), Exits(6));
  const int64_t spent = json_from(stage, {"usage", "--json"})["total"]["totalTokens"];
  CHECK((spent > 10'000 && spent <= 20'000));
}

TEST_CASE("what specialists spend is gone for their parent", "[extension]") {
  const Stage stage({family(once({task_call()}), plays({.text = "done", .prompt_tokens = 9500}))});
  CHECK_THAT(stage.exec({"--max-tokens", "20000", "go"}), Exits(0));
  CHECK_THAT(stage.exec({"--max-tokens", "10000", "go"}), Exits(6));
}

TEST_CASE("specialists end with their parent", "[extension]") {
  const int signal = GENERATE(SIGKILL, SIGTERM);
  Headcount asking;
  Headcount gone;
  const Stage stage({family(three_in_background, [&](const HttpRequest& request, HttpConnection& connection) {
    asking.arrive();
    stalls()(request, connection);
    gone.arrive();
  })});
  write_hooks(stage, {shell_hook("a", "specialistStop", "cat >> stops")});
  // The shell stays, since its end would end all that is left.
  Background shell(stage.command(
      {"sh", "-c",
       concat("zero exec -n go & read -r _; kill -", signal, " $!; wait $!; echo status $?; read -r _")}));
  REQUIRE(asking.reaches(3));
  shell.send("\n");
  CHECK(shell.await_line("status") == concat("status ", 128 + signal));
  CHECK(gone.reaches(3));
  if (signal == SIGTERM) CHECK(json_lines(stage.read("stops")).size() == 3);
}

TEST_CASE("a specialist has no more permission than its parent", "[extension]") {
  const Call write{"write_file", R"({"path": "made", "content": "text"})"};
  const auto [flags, name, call, status, sign] =
      GENERATE_COPY(table<std::string, std::string, Call, int, std::string>({
          {"--auto low", "worker", write, 0, "Created"},
          {"--auto read", "worker", write, 5, "not allowed at the level read"},
          {"--allow write_file", "worker", write, 0, "Created"},
          {"--auto low", "explorer", write, 0, "ruled out"},
          {"--auto low --deny write_*", "worker", write, 0, "ruled out"},
          {"--auto low --enabled-tools Task,grep", "worker", write, 0, "ruled out"},
          {"--auto low --agent boss", "worker", write, 0, "ruled out"},
          {"--no-session", "explorer", {"read_file", R"({"path": ".env"})"}, 0, "=REDACTED_BY_ZERO"},
          {"--allow-secret .env", "explorer", {"read_file", R"({"path": ".env"})"}, 0, "=[REDACTED]"},
          {"--auto low", "reader", {"read_file", R"({"path": "../far/file"})"}, 5, "outside the workspace"},
          {"--read-dir ../far", "reader", {"read_file", R"({"path": "../far/file"})"}, 0, "far away"},
      }));
  INFO(flags << " " << name);
  const Stage stage({family(once({task_call({{"name", name}})}), decides(once({call})))});
  stage.configure(R"({"autonomy": "read"})");
  stage.write(stage.home / ".config/zero/specialists/boss.md",
              "---\ntools: [Task, read-only, plan]\n---\nLead.");
  stage.write(stage.home / ".config/zero/specialists/reader.md", "Read.");
  stage.write(".env", "DB_PASSWORD=Zx81KqPw0Lm3\n");
  stage.write("../far/file", "far away\n");
  const Result result = stage.exec(split(flags + " go", " "));
  CHECK_THAT(result, Exits(status));
  CHECK_THAT(stage.model.seen(2).results.at(0), Contains(sign));
  CHECK(stage.exists("made") == (sign == "Created"));
  if (status == 5) CHECK_THAT(result.err, Contains("the run lacked: --"));
}

TEST_CASE("in a worktree, the checkout's guards hold for a specialist too", "[extension]") {
  const Stage stage({family(once({task_call()}), decides(once({{"glob", R"({"pattern": "*"})"}})))});
  stage.write("file", "");
  commit_all(stage);
  Json guard = shell_hook("guard", "beforeTool", "echo not here; exit 1");
  guard["matcher"] = "glob";
  write_hooks(stage, {guard}, project_hooks);
  CHECK_THAT(stage.shell("zero trust && zero exec -n -w side go").out, Contains("not here"));
}

TEST_CASE("a specialist's changes are in its parent's diff, and its long answer is kept", "[extension]") {
  const Stage stage(
      {family(once({task_call()}), decides([](const Seen& seen) {
                if (seen.results.empty())
                  return Turn{.calls = {{"write_file", R"({"path": "made", "content": "new"})"}}};
                return Turn{.text = std::string(MiB + KiB, ' ') + "the end"};
              }))});
  stage.write("file", "");
  commit_all(stage);
  const Result result = stage.exec({"--auto", "low", "go"});
  CHECK_THAT(result.out, Contains("the end") && Contains("truncated") && Contains("success]"));
  CHECK_THAT(stage.zero({"sessions", "diff", "last"}).out, Contains("+new"));
}

TEST_CASE("a specialist can be resumed, but only by its own parent", "[extension]") {
  const Stage stage({family(
      [](const Seen& seen) {
        const bool asks = seen.user.back().starts_with("resume ") && seen.results.size() < seen.user.size();
        return asks ? Turn{.calls = {task_call({{"resume", seen.user.back().substr(7)}})}}
                    : once({task_call({{"name", "explorer"}})})(seen);
      },
      decides([](const Seen& seen) { return Turn{.text = concat("prompts: ", seen.user.size())}; }))});
  const std::string id = task_id_in(stage.exec({"go"}).out);
  CHECK_THAT(stage.exec({"--continue", "resume " + id}).out, Contains("prompts: 2") && Contains("explorer"));
  CHECK_THAT(stage.exec({"resume " + id}).out, Contains("no recorded task"));
}

TEST_CASE("specialists are bounded in number, and none is left running unseen", "[extension]") {
  const Stage stage({family(
      [](const Seen& seen) {
        if (seen.results.empty())
          return Turn{.calls = std::vector(5, task_call({{"run_in_background", true}}))};
        if (seen.user.size() == 1 || seen.results.size() > 5) return Turn{.text = "done"};
        Turn turn{.calls = {about_task("TaskOutput", seen.results[0], {{"block", false}})}};
        for (size_t i = 0; i < 4; ++i) turn.calls.push_back(about_task("TaskStop", seen.results[i]));
        return turn;
      },
      stalls())});
  REQUIRE_THAT(stage.exec({"go"}), Exits(0));
  const Seen seen = stage.model.last_seen();
  CHECK_THAT(seen.results.at(4), Contains("which is the limit"));
  CHECK_THAT(seen.user.at(1), Contains("TaskOutput or TaskStop"));
  CHECK_THAT(seen.results.at(5), StartsWith("Still running"));
  CHECK_THAT(seen.results.at(9), StartsWith("Stopped"));
}

TEST_CASE("specialists are bounded in depth", "[extension]") {
  const Stage stage({decides(once({task_call({{"name", "boss"}})}))});
  stage.write(stage.home / ".config/zero/specialists/boss.md", "---\ntools: Task\n---\nLead.");
  const Result result = stage.exec({"-o", "stream-json", "go"});
  CHECK_THAT(result.out, Contains("there is no tool 'Task'"));
  CHECK(json_from(stage, {"sessions", "--json"}).size() == 4);
  CHECK(json_lines(result.out, "run_end").at(0)["usage"]["totalTokens"] == 8 * 110);
}

TEST_CASE("in a replay, Task says why it can't run, and asks no model", "[extension]") {
  const Stage stage({says("unused")});
  stage.write("turns.jsonl", R"({"toolCalls": [{"name": "Task", "arguments": {"prompt": "piece"}}]}
{"text": "done"})");
  CHECK_THAT(stage.exec({"-v", "--replay", "turns.jsonl", "go"}).err, Contains("no model for a specialist"));
  CHECK(stage.model.request_count() == 0);
}

TEST_CASE("hooks see a specialist start and stop, and can speak to either side", "[extension]") {
  const Stage stage(
      {family(once({task_call({{"name", "explorer"}, {"description", "Look"}})}), says("found"))});
  const auto speaking = [](const char* id, const char* event, const char* matcher) {
    Json hook =
        shell_hook(id, event, concat(R"(cat >> seen; echo '{"additionalContext": "from )", id, R"("}')"));
    hook["matcher"] = matcher;
    return hook;
  };
  write_hooks(stage,
              {speaking("a", "specialistStart", "explorer"), speaking("b", "specialistStop", "explorer"),
               speaking("c", "specialistStop", "worker")});
  const Result result = stage.exec({"go"});
  CHECK(result.err.empty());
  CHECK_THAT(stage.model.seen(1).user.at(0), Contains("from a"));
  CHECK_THAT(result.out, Contains("from b") && !Contains("from c"));
  std::vector<Json> seen = json_lines(stage.read("seen"));
  REQUIRE(seen.size() == 2);
  CHECK((seen[0]["prompt"] == "piece" && seen[0]["description"] == "Look" &&
         seen[0]["agent_type"] == "explorer"));
  CHECK((seen[1]["answer"] == "found" && seen[1]["exitCode"] == 0 &&
         seen[1]["taskId"] == task_id_in(result.out)));
  CHECK_THAT(stage.zero({"hooks", "test", "b"}).out, Contains("from b"));
}

}  // namespace
}  // namespace zero::test
