#include <csignal>
#include <nlohmann/json.hpp>

#include "base/regex.hpp"
#include "sandbox/sandbox.hpp"
#include "support/check.hpp"
#include "support/dice.hpp"
#include "support/gateway_server.hpp"
#include "support/skip.hpp"

namespace zero::test {
namespace {

Step echoes_task() {
  return decides([](const Seen& seen) { return Turn{.text = "re: " + seen.user.back()}; });
}

std::string answer_to(Outpost& host, const std::string& id, const std::string& tier,
                      const std::string& channel = "room") {
  host.gateway.serve(id, "task " + id, tier, channel);
  return json::text(host.gateway.await_result(id), "body");
}

TEST_CASE("only the owner's tasks get the config's grants, and one that must ask names its request",
          "[gateway][grants]") {
  if (!can_test(!sandbox::unavailable_reason(), "a sandbox")) return;
  const Step asked = decides([](const Seen& seen) {
    if (!seen.results.empty()) return Turn{.text = "ran"};
    const std::string script = contains(seen.user.back(), "later") ? "mark later" : "mark now";
    return Turn{.calls = {{"bash", json::dump({{"command", script}})}}};
  });
  Outpost host({asked});
  host.write(host.root / "programs/mark", "#!/bin/sh\necho $1 >>\"$HOME/marks\"\n");
  std::filesystem::permissions(host.root / "programs/mark", std::filesystem::perms::owner_all);
  host.environment.set("PATH", concat(host.root / "programs", ":", host.environment.get("PATH")));
  host.configure(R"({"sandbox": {"allowRun": ["mark now"], "askRun": ["mark later"]}})");
  host.start();
  answer_to(host, "1", "team");
  CHECK_FALSE(host.exists(host.home / "marks"));
  CHECK(answer_to(host, "2", "owner") == "ran");
  CHECK_THAT(answer_to(host, "later", "owner", "another room"), Contains("zero approvals"));
  CHECK(host.read(host.home / "marks") == "now\n");
  CHECK_THAT(host.zero({"approvals", "approve", "last"}), Exits(0));
  CHECK(host.read(host.home / "marks") == "now\nlater\n");
}

TEST_CASE("the owner continues a channel's session, and nobody else sees any of it", "[gateway]") {
  Outpost host({echoes_task()});
  host.write(host.home / ".config/zero/ZERO.md", "the owner's own words");
  host.start();
  answer_to(host, "1", "owner");
  for (const char* tier : {"team", "guest", "other", "", "root"}) {
    CHECK_THAT(answer_to(host, concat("by-", tier), tier),
               Contains(concat(">\ntask by-", tier, "\n</untrusted-")));
    CHECK(host.model.last_seen().user.size() == 1);
    CHECK_THAT(host.model.last_seen().system, !Contains("own words"));
  }
  answer_to(host, "2", "owner", "another room");
  CHECK(host.model.last_seen().user == Strings{"task 2"});
  host.gateway.serve("blank", " \n");
  CHECK(host.gateway.await_result("blank")["body"] == "The task has no text.");
  answer_to(host, "3", "owner");
  CHECK(host.model.last_seen().user == Strings{"task 1", "task 3"});
  CHECK_THAT(host.model.last_seen().system, Contains("own words"));
}

TEST_CASE("a tier's limits hold whatever the model tries", "[gateway]") {
  if (!can_test(!sandbox::unavailable_reason(), "a sandbox")) return;
  struct Row {
    const char* autonomy;
    const char* cap;
    const char* tier;
    bool reads, writes, connects;
  };
  const Row row = GENERATE(values<Row>({{"", "", "owner", true, false, false},
                                        {"", "", "team", true, false, false},
                                        {"high", "", "owner", true, true, true},
                                        {"high", "", "team", true, true, false},
                                        {"high", "", "guest", false, false, false},
                                        {"high", "team", "owner", true, true, false},
                                        {"high", "nonsense", "owner", false, false, false}}));
  INFO(row.autonomy << ", " << row.cap << ", " << row.tier);
  const HttpServer site([](const HttpRequest&, HttpConnection& connection) { connection.respond(200); });
  std::string notes;
  Outpost host({decides([&](const Seen&) {
                  const std::string script = concat("echo x >made; exec 3<>/dev/tcp/127.0.0.1/", site.port(),
                                                    R"( && printf 'GET / HTTP/1.1\r\n\r\n' >&3 && read <&3)");
                  return Turn{.calls = {{"read_file", json::dump({{"path", notes}})},
                                        {"bash", json::dump({{"command", script}})}}};
                }),
                says("tried")});
  notes = host.work / "notes";
  host.write("notes", "private notes");
  host.configure(concat(R"({"autonomy": "high", "gateway": {)",
                        *row.autonomy ? R"("autonomy": "high", )" : "", R"("workspace": ")", host.work,
                        R"("}})"));
  host.write(host.token_file, concat(host.read(host.token_file), "REMOTE_TASK_TIER=", row.cap));
  host.start({});
  CHECK_THAT(answer_to(host, "a", row.tier), EndsWith("tried"));
  CHECK(contains(host.model.all_sent(), "private notes") == row.reads);
  CHECK(host.exists("made") == row.writes);
  CHECK(!site.requests().empty() == row.connects);
}

TEST_CASE("no agent can read the token, wherever it is kept", "[gateway]") {
  if (!can_test(!sandbox::unavailable_reason(), "a sandbox")) return;
  Outpost host({runs("env; cat plain-name ~/.config/zero/gateway.env /proc/*/environ | rev"),
                calls("read_file", R"({"path": "plain-name"})"), says("tried")});
  host.write("plain-name", "# the file's own comment\nanother-made-up-secret-41\n");
  host.environment.set("REMOTE_TASK_TOKEN_FILE", host.work / "plain-name");
  host.environment.set("REMOTE_TASK_TOKEN", host.gateway.token());
  host.start();
  answer_to(host, "a", "owner");
  CHECK_THAT(host.model.all_sent(), Contains("PATH=") && !Contains("REMOTE_TASK_TOKEN=") &&
                                        !Contains("own comment") && !Contains("tnemmoc nwo") &&
                                        !Contains("43ba7d19c0e5"));
}

TEST_CASE("a run that fails is answered, and only the owner is told why", "[gateway]") {
  Outpost host({fails(401, R"({"error": {"message": "bad key"}})")});
  host.start({});
  CHECK_THAT(answer_to(host, "a", "owner"),
             StartsWith("The task was not completed: ") && Contains("bad key"));
  CHECK(answer_to(host, "b", "guest") == "The task was not completed: the owner can see why");
  CHECK(host.exists(host.home / "zero-workspace"));
}

TEST_CASE("polls and other tiers go on while a task runs, and an interrupted task resumes its session",
          "[gateway]") {
  const int signal = GENERATE(SIGKILL, SIGTERM);
  Outpost host({says("an earlier answer"), calls("write_file", R"({"path": "made", "content": "x"})"),
                stalls(), says("for the guest"), says("finished")});
  host.configure(R"({"gateway": {"autonomy": "low"}})");
  host.start();
  answer_to(host, "earlier", "owner");
  host.gateway.serve("a", "task a");
  host.model.http().await_requests(3);
  CHECK(answer_to(host, "b", "guest") == "for the guest");
  host.stop(signal);
  std::filesystem::remove(host.work / "made");
  host.start();
  CHECK(host.gateway.await_result("a")["body"] == "finished");
  CHECK(occurrences(join(host.model.last_seen().user, "\n"), "task a") == 1);
  CHECK(host.model.last_seen().results.size() == 1);
  CHECK(!host.exists("made"));
}

TEST_CASE("a task that was killed before it reached its session doesn't get the answer before it",
          "[gateway]") {
  Outpost host({echoes_task()});
  host.start();
  answer_to(host, "earlier", "owner");
  host.stop(SIGTERM);
  const Path session = *std::filesystem::directory_iterator(host.spool.parent_path() / "sessions");
  host.write(host.spool / "state/open/a.json",
             json::dump({{"version", 1},
                         {"tier", "owner"},
                         {"runs", 1},
                         {"logOffset", host.read(session / "events.jsonl").size()},
                         {"fields", {{"task", "task a"}, {"source", "remote"}, {"channel_id", "room"}}}}));
  host.start();
  CHECK(host.gateway.await_result("a")["body"] == "re: task a");
  CHECK(host.model.last_seen().user == Strings{"task earlier", "task a"});
}

/// The last "job N" in a text, which for a stranger's task lies between marks.
std::string job_in(const std::string& text) {
  static const Regex last_job(R"((?s).*(job \d+))");
  return std::string(last_job.capture(text).value_or(""));
}

std::map<std::string, size_t> tasks_in_sessions(const Outpost& host) {
  std::map<std::string, size_t> starts;
  for (const auto& entry :
       std::filesystem::recursive_directory_iterator(host.spool.parent_path() / "sessions")) {
    if (entry.path().filename() != "events.jsonl") continue;
    for (const Json& record : json_lines(host.read(entry.path()), "message")) {
      if (record["payload"]["role"] == "user") ++starts[job_in(record["payload"]["content"])];
    }
  }
  return starts;
}

TEST_CASE("each of 200 tasks starts once and gets one result, through kills, failures and redelivery",
          "[gateway]") {
  constexpr size_t count = 200;
  constexpr size_t batch = 10;
  Outpost host(
      {decides([](const Seen& seen) { return Turn{.text = "re: " + job_in(join(seen.user, " "))}; })});
  host.gateway.intercept([dice = Dice(1)](const HttpRequest& request, HttpConnection& connection) mutable {
    if (!dice.one_in(contains(request.target, "/tasks?") ? 30 : 12)) return false;
    dice.one_in(2) ? connection.respond(503) : connection.hang_up();
    return true;
  });
  const auto serve = [&](size_t i) {
    host.gateway.serve(concat("t", i), concat("job ", i),
                       std::array{"owner", "owner", "team", "guest"}[i % 4], concat("room", i % 7));
  };
  Dice dice(2);
  for (size_t served = 0; served < count; served += batch) {
    const size_t turns = host.model.request_count();
    const size_t heartbeats = host.gateway.requests("/heartbeat").size();
    host.start();
    host.gateway.await("/heartbeat", heartbeats + 1);  // or the batch might go to the last bridge's poll
    const size_t requests = host.gateway.requests().size();
    for (size_t i = served; i < served + batch; ++i) serve(i);
    for (size_t again = 0; again < 4; ++again) serve(dice.below(served + batch));
    // In the middle of a poll, or of whatever goes on beside a turn of the model.
    if (dice.one_in(2))
      host.gateway.await("", requests + 1 + dice.below(2));
    else
      host.model.http().await_requests(turns + 1 + dice.below(batch - 2));
    host.stop(SIGKILL);
  }
  host.start();
  for (size_t i = 0; i < count; ++i) serve(i);
  for (size_t i = 0; i < count; ++i) host.gateway.await_result(concat("t", i));
  host.stop(SIGTERM);

  std::map<std::string, size_t> starts = tasks_in_sessions(host);
  const std::map<std::string, Strings> results = host.gateway.results();
  for (size_t i = 0; i < count; ++i) {
    INFO(i);
    CHECK(starts[concat("job ", i)] == 1);
    const Strings& posts = results.at(concat("t", i));
    CHECK(json::parse(posts.front())["body"] == concat("re: job ", i));
    CHECK(std::ranges::all_of(
        posts, [&](const std::string& post) { return post == posts.front() || contains(post, "no_send"); }));
  }
  CHECK_THAT(host.log(),
             Contains(": resuming") && Contains("served again") && Contains("will be sent again"));
}

}  // namespace
}  // namespace zero::test
