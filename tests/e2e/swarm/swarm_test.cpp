#include <csignal>
#include <nlohmann/json.hpp>
#include <set>

#include "os/lock.hpp"
#include "support/background.hpp"
#include "support/check.hpp"
#include "support/records.hpp"
#include "support/skip.hpp"
#include "support/stage.hpp"

namespace zero::test {
namespace {

using MemberScript = std::function<Step(const std::string& task, const Seen& seen)>;

Call call_of(const std::string& tool, const Json& arguments) {
  return {"swarm_" + tool, json::dump(arguments)};
}

Call spawn(const std::string& task, Json more = Json::object()) {
  more.emplace("agent_type", "teammate");
  more["task"] = task;
  return call_of("spawn", more);
}

const Call collect{"swarm_collect", "{}"};

/// The lead makes these turns of calls, and then answers with all their results.
Step leads(const std::vector<std::vector<Call>>& turns, const MemberScript& member) {
  const auto next = std::make_shared<std::atomic<size_t>>(0);
  return [=](const HttpRequest& request, HttpConnection& connection) {
    const Seen seen = read_request(request);
    if (contains(seen.system, "whose lead is")) return member(seen.user.at(0), seen)(request, connection);
    const size_t turn = (*next)++;
    (turn < turns.size() ? plays({.calls = turns[turn]}) : insists(join(seen.results, "\n")))(request,
                                                                                              connection);
  };
}

Json members_of(const Stage& stage) {
  return json_from(stage, {"swarm", "status", "--json"}).at("members");
}

TEST_CASE("eight members that race on one mailbox lose no message, and are each counted once", "[swarm]") {
  std::vector<Call> spawns;
  for (int number = 1; number <= 10; ++number) spawns.push_back(spawn(concat("task ", number)));
  const Stage stage(
      {leads({spawns, {collect, {"swarm_inbox", "{}"}}}, [](const std::string& task, const Seen& seen) {
        Turn turn;
        for (int count = 0; count < 25; ++count)
          turn.calls.push_back(
              call_of("send", {{"to", "orchestrator"}, {"body", concat(task, " says ", count, ".")}}));
        return seen.results.empty() ? plays(turn)
                                    : says(concat("all of ", task, std::string(1000, '.'), " to its end"));
      })});
  stage.configure(priced_config());
  for (const char* event : {"specialistStart", "specialistStop"})
    stage.zero({"hooks", "add", event, "--user", "--event", event, "--command",
                concat("echo ", event, " >>~/fired")});
  const Result result = stage.exec({"-o", "stream-json", "--max-cost", "1000", "lead"});
  REQUIRE_THAT(result, Exits(0));
  const std::string answer = json_lines(result.out, "final").at(0)["text"];
  for (int number = 1; number <= 10; ++number) {
    CHECK_THAT(answer, Contains(concat("[teammate-", number, ": done]\nall of task ", number,
                                       std::string(1000, '.'), " to its end")));
    for (int count = 0; count < 25; ++count)
      CHECK(contains(answer, concat("task ", number, " says ", count, ".")));
  }
  const Json mail = json_from(stage, {"swarm", "inbox", "--json"}).at("messages");
  CHECK((mail.size() == 250 && mail.back()["number"] == 250 && mail.back()["read"] == true));
  CHECK(stage.model.request_count() == 23);
  CHECK(ledger_of(stage).size() == 23);
  CHECK(json_lines(result.out, "run_end").at(0)["usage"]["totalTokens"] == 23 * 110);
  CHECK(stage.shell("sort ~/fired | uniq -c | tr -d ' '").out == "10specialistStart\n10specialistStop\n");
  for (const Json& member : members_of(stage)) CHECK(member["totalTokens"] == 220);
}

TEST_CASE("members end when their lead is killed, and go on when it is resumed", "[swarm]") {
  std::atomic<bool> is_stalling = true;
  std::vector<Call> spawns(8, spawn("task"));
  spawns.push_back(collect);
  const Stage stage({leads({spawns, {collect}}, [&](const std::string&, const Seen& seen) {
    return is_stalling ? stalls() : says(concat("after ", seen.user.size(), " task"));
  })});
  Background lead(stage.command({"zero", "exec", "-n", "--init-session-id", "lead", "lead"}));
  stage.model.http().await_requests(9);
  const Json members = members_of(stage);
  CHECK((members.size() == 8 && members[7]["state"] == "running"));
  lead.signal(SIGKILL);
  lead.await_end();
  for (const Json& member : members)
    CHECK(os::Lock::try_take(session_directory(stage, json::text(member, "sessionId")) / "session.lock",
                             os::Deadline::after(30s)));
  CHECK(members_of(stage)[7]["state"] == "pending");

  is_stalling = false;
  const Result resumed = stage.exec({"--resume", "lead"});
  CHECK((resumed.status == 0 && contains(resumed.out, "[teammate-8: done]\nafter 1 task")));
  CHECK(json_from(stage, {"sessions", "--json"}).size() == 9);
}

TEST_CASE("members talk to each other, to a lead that waits, and to a person", "[swarm]") {
  const Call wait_for_mail = call_of("inbox", {{"wait_seconds", 60}});
  const Stage stage({leads(
      {{spawn("ask"), spawn("listen"), collect},
       {call_of("send", {{"to", "teammate-1"}, {"body", "blue"}}), collect}},
      [&](const std::string& task, const Seen& seen) {
        if (task == "listen")
          return seen.results.size() < 2 ? plays({.calls = {wait_for_mail}}) : says(join(seen.results, ""));
        if (seen.results.empty())
          return plays(
              {.calls = {call_of("send", {{"to", "lead"}, {"body", "which colour?"}}), wait_for_mail}});
        if (seen.results.size() > 2) return says(seen.results.at(2) + seen.results.at(3));
        return plays(
            {.calls = {call_of("send", {{"to", "teammate-2"}, {"body", "x"}, {"from", "orchestrator"}}),
                       call_of("inbox", {{"agent", "orchestrator"}}),
                       call_of("send", {{"to", "teammate-2"}, {"body", seen.results.at(1)}})}});
      })});
  Background lead(stage.command({"zero", "exec", "-n", "lead"}));
  stage.model.http().await_requests(7);
  CHECK_THAT(stage.zero({"swarm", "send", "teamate-2", "hello"}), Exits(2));
  CHECK(
      stage.zero({"swarm", "send", "teammate-2", "--subject", "stop", "--team", "default"}, "that will do\n")
          .out == "Sent to teammate-2.\n");
  const Result result = lead.await_end();
  CHECK_THAT(result.out, Contains("From teammate-1\n  which colour?") &&
                             Contains("From teammate-1\n  From orchestrator\n    blue") &&
                             Contains("From user: stop\n  that will do") &&
                             Contains("can't write as orchestrator") &&
                             Contains("that is the mail of orchestrator"));
  CHECK(stage.zero({"swarm", "inbox", "teammate-2", "--unread", "--session", "last"}).out.empty());
}

TEST_CASE("a handoff stops the old member, and a member has no more permission than its lead", "[swarm]") {
  const Stage stage({leads(
      {{spawn("write"), call_of("collect", {{"timeout_seconds", 1}})},
       {call_of("handoff", {{"task_id", "teammate-1"}, {"to_agent_type", "subagent"}, {"note", "try again"}}),
        collect, call_of("handoff", {{"task_id", "subagent-2"}, {"to_agent_type", "subagent"}}),
        spawn("x", {{"worktree", true}}), spawn("x", {{"agent_type", "wizard"}})}},
      [](const std::string& task, const Seen& seen) {
        if (!contains(task, "try again")) return stalls();
        return seen.results.empty() ? calls("write_file", R"({"path": "a", "content": ""})")
                                    : says("I could not");
      })});
  const Result result = stage.exec({"lead"});
  CHECK_THAT(result.out, Contains("still at work: teammate-1") && Contains("[subagent-2: failed") &&
                             Contains("has ended already") && Contains("a worktree changes the repository") &&
                             Contains("wizard"));
  CHECK_FALSE(stage.exists("a"));
  CHECK((members_of(stage).size() == 2 && members_of(stage)[0]["state"] == "handed-off"));
  CHECK_THAT(stage.exec({"--list-tools"}).out, Contains("swarm_schedule"));
  for (const char* rule : {"--deny", "--ask"})
    CHECK_THAT(stage.exec({"--list-tools", rule, "Task"}).out, !Contains("swarm"));
  CHECK_THAT(stage.exec({"--calling-session-id", "nobody", "--member", "teammate-1", "task"}).err,
             Contains("has no member"));
  CHECK(std::ranges::count(stage.model.seen(0).tools, "swarm_spawn") == 0);
}

TEST_CASE("each member can have a worktree, and a long result comes back whole", "[swarm]") {
  if (!have_program("git")) return;
  const Stage stage({leads({{spawn("one", {{"worktree", true}}), spawn("two", {{"worktree", true}}), collect},
                            {{"bash", R"({"command": "git apply $TMPDIR/teammate-2-*.patch"})"}}},
                           [](const std::string& task, const Seen& seen) {
                             return seen.results.empty()
                                        ? calls("write_file",
                                                json::dump({{"path", "new"}, {"content", task}}))
                                        : says(task == "one" ? std::string(2 * MiB, 'x') : "short");
                           })});
  stage.write("code", "");
  commit_all(stage);
  const Result result = stage.exec({"--auto", "low", "lead"});
  CHECK(
      (result.status == 0 && contains(result.out, "here: git apply /") && contains(result.out, "\nshort\n")));
  CHECK(stage.read("new") == "two");
  const Json members = members_of(stage);
  for (const Json& member : members)
    CHECK(stage.read(Path(json::text(member, "worktree")) / "new") == json::text(member, "task"));
  CHECK(json::text(members[0], "answer").size() == 2 * MiB);
}

TEST_CASE("a swarm queues beyond its size, has one budget, and its schedules end with the run", "[swarm]") {
  const auto schedule = [](Json arguments) {
    arguments.update({{"agent_type", "subagent"}, {"task", "tick"}});
    return call_of("schedule", arguments);
  };
  SECTION("schedules") {
    const Stage stage({leads({{schedule({{"every", "1s"}, {"first_delay", "0s"}, {"max_runs", 2}}), collect},
                              {schedule({{"every", "1ms"}}), schedule({{"daily_at", "25:00"}}),
                               schedule({{"every", "1h"}}), schedule({{"daily_at", "09:30"}}),
                               call_of("schedule", {{"action", "cancel"}, {"job_id", "sched-2"}}),
                               call_of("schedule", {{"action", "list"}})}},
                             [](const std::string&, const Seen&) { return says("tock"); })});
    const Result result = stage.exec({"lead"});
    CHECK_THAT(result.out, Contains("[subagent-2: done]") && Contains("at least 1s") &&
                               Contains("such as 09:30") &&
                               Contains("Cancelled sched-2.\nsched-3: a subagent daily at 09:30"));
    CHECK((result.status == 0 && members_of(stage).size() == 2));
  }
  SECTION("size") {
    const Stage stage({leads({{spawn("a"),
                               spawn("b"),
                               call_of("collect", {{"timeout_seconds", 1}}),
                               {"swarm_status", "{}"},
                               call_of("collect", {{"timeout_seconds", 0}, {"stop", true}})}},
                             [](const std::string&, const Seen&) { return stalls(); })});
    stage.configure(R"({"swarm": {"maxTeamSize": 1}})");
    CHECK_THAT(stage.exec({"lead"}).out, Contains("teammate-1 (running)") &&
                                             Contains("teammate-2 (pending)") &&
                                             Contains("[teammate-2: failed: the lead stopped it]"));
  }
  SECTION("budget") {
    const Stage stage(
        {leads({{spawn("a"), spawn("b"), spawn("c"), collect}}, [](const std::string&, const Seen& seen) {
          return plays({.calls = {{"glob", json::dump({{"pattern", concat(seen.results.size())}})}},
                        .prompt_tokens = 1000});
        })});
    const Result result = stage.exec({"-o", "stream-json", "--max-tokens", "30000", "lead"});
    const int64_t used = json_lines(result.out, "run_end").at(0)["usage"]["totalTokens"];
    CHECK(used > 20'000);
    CHECK(used <= 30'000);
  }
}

}  // namespace
}  // namespace zero::test
