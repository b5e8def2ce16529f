#include <list>

#include "e2e/daemon/daemon_stage.hpp"
#include "support/dice.hpp"
#include "support/model_frames.hpp"
#include "support/records.hpp"

namespace zero::test {
namespace {

/// Without what differs from run to run, and with the pieces of a text joined.
std::vector<Json> comparable_events(const std::string& output) {
  std::vector<Json> events;
  for (Json& event : json_lines(output)) {
    for (const char* key : {"runId", "sessionId", "id", "refusals"}) event.erase(key);
    if (event["type"] == "text" && events.back()["type"] == "text") {
      events.back()["delta"] = concat(json::text(events.back(), "delta"), json::text(event, "delta"));
    } else if (event["type"] != "usage") {
      events.push_back(std::move(event));
    }
  }
  return events;
}

TEST_CASE("the daemon starts once, is found, and stops", "[daemon]") {
  DaemonStage stage({says("done")});
  stage.environment.set("XDG_DATA_HOME", stage.root / std::string(120, 'd'));
  CHECK(stage.client({"stop"}).out == "The daemon is not running.\n");
  CHECK(stage.status() == Json{{"running", false}});
  CHECK_THAT(stage.client({"run", "task"}), Exits(3));
  stage.write(stage.home / ".zero/daemon.lock", "1\n");
  const Result session = stage.shell(
      "trap 'zero daemon stop' EXIT; zero daemon start --workers 2; zero daemon start; zero daemon start -j "
      "3 || zero daemon start --foreground || echo $?; jq .pid ~/.zero/daemon.status | cmp - "
      "~/.zero/daemon.lock && XDG_RUNTIME_DIR=/nowhere zero daemon run -o text task; zero daemon");
  CHECK_THAT(session.out, StartsWith("Started the daemon") && Contains("running already") &&
                              Contains("\n75\ndone\n") && Contains("0 of 2 workers busy") &&
                              EndsWith("Stopped the daemon.\n"));
  CHECK_FALSE(stage.exists(stage.home / ".zero/daemon.status"));
}

TEST_CASE("a run gives the events and the status of zero exec, and attach gives them again", "[daemon]") {
  DaemonStage stage({decides([](const Seen& seen) {
    if (!seen.results.empty()) return Turn{.calls = {{"give_up", R"({"reason": "no", "needs": "write"})"}}};
    return Turn{
        .text = "Let me look.",
        .calls = {{"read_file", R"({"path": "a"})"}, {"write_file", R"({"path": "b", "content": ""})"}}};
  })});
  stage.configure(R"({"mistyped": 1})");
  stage.write("a", "content\n");
  stage.start();
  const Result direct = stage.exec({"-o", "stream-json", "--max-turns", "5", "task"});
  const Result queued = stage.client({"run", "--session", "one", "--max-turns", "5", "task"});
  CHECK((direct.status == 5 && queued.status == 5 && contains(queued.err, "--auto low")));
  CHECK(comparable_events(queued.out) == comparable_events(direct.out));
  CHECK(stage.kill(SIGTERM) == 0);
  stage.start();
  const Result again = stage.client({"attach", "one"});
  CHECK((again.status == 5 && again.out == queued.out));

  CHECK_THAT(stage.client({"run", "--session", "one", "task"}).err, Contains("there is a run 'one' already"));
  CHECK_THAT(stage.client({"attach", "two"}), Exits(2));
  CHECK_THAT(stage.client({"run", "--no-session", "task"}), Exits(2));
  CHECK_THAT(stage.client({"run", "--token", "x", "task"}).err, Contains("--token-file"));
  const Result mistaken = stage.client({"run", "--auto", "some", "task"});
  CHECK((mistaken.status == 2 && event_parts(mistaken.out, "run_end", "/exitCode") == Strings{"2"}));
}

TEST_CASE("a run takes stdin, goes on with a session, and may print a line over 1 MiB", "[daemon]") {
  const std::string answer = replace_all(std::string(800 * KiB, 'x'), "x", "é");
  DaemonStage stage({says("first"), says(answer)});
  stage.start();
  CHECK(stage.client({"run", "-o", "text", "--stdin", "sum up"}, "piped\n").out == "first\n");
  CHECK(stage.model.seen(0).user == Strings{"sum up\n\n<stdin>\npiped\n</stdin>"});
  const Result second = stage.client({"run", "--continue", "--session", "two", "more"}, "dropped");
  CHECK_THAT(second.err, Contains("stdin is not read"));
  CHECK(stage.model.seen(1).assistant == Strings{"first"});
  CHECK((json_lines(second.out, "final").at(0)["text"] == answer && !contains(second.out, "first")));
}

TEST_CASE("a run that asks for an approval is listed as waiting", "[daemon][approvals]") {
  DaemonStage stage({calls("read_file", R"({"path": "a"})")});
  stage.start();
  CHECK_THAT(stage.client({"run", "--ask", "read_file", "task"}), Exits(7));
  CHECK(stage.status()["sessions"][0]["state"] == "waiting");
}

TEST_CASE("a prompt of plain words starts no search for secrets, and piped input does", "[daemon]") {
  DaemonStage stage({says("first"), says("second")});
  // A search leaves an index behind, if the tree is large enough.
  for (int number = 0; number < 300; ++number) stage.write(concat(number, "/file"), "");
  const Path indexes = stage.home / ".local/share/zero/cache/secrets";
  stage.start();
  CHECK(stage.client({"run", "-o", "text", "say a word"}).out == "first\n");
  CHECK_FALSE(stage.exists(indexes));
  CHECK(stage.client({"run", "-o", "text"}, "say a word").out == "second\n");
  CHECK(stage.exists(indexes));
}

TEST_CASE("the Go program's frames are answered in its own words", "[daemon]") {
  DaemonStage stage({says("done"), fails(401)});
  stage.start();
  const auto replies_to = [&](const Json& message) {
    daemon::Channel channel = stage.send(message);
    Strings types;
    while (types.empty() || is_one_of(types.back(), "ack data")) {
      if (const std::string type = channel.read(30s).message().at("type");
          types.empty() || type != types.back())
        types.push_back(type);
    }
    return join(types, " ");
  };
  CHECK(replies_to({{"type", "run"},
                    {"session", "a"},
                    {"cwd", stage.work},
                    {"args", {"--auto", "low"}},
                    {"prompt", "hi"}}) == "ack data end");
  CHECK(replies_to({{"type", "run"}, {"session", "b"}, {"prompt", "hi"}}) == "ack data error");
  CHECK(replies_to({{"type", "run"}, {"session", "c"}, {"prompt", "hi"}, {"args", {"--deny", 3}}}) ==
        "error");
  CHECK(replies_to({{"type", "dance"}}) == "error");
  const Json status = stage.send({{"type", "status"}}).read(30s).message().at("status");
  CHECK((status["poolSize"] == 4 && status["queueDepth"] == 0 && status["sessions"][0]["state"] == "done" &&
         status["sessions"][1]["state"] == "failed"));
}

TEST_CASE("a detached run waits its turn, can be cancelled, and outlives a stop", "[daemon]") {
  DaemonStage stage({stalls(), stalls(), says("done")});
  stage.start({"start", "-f", "-j", "1"});
  for (const char* name : {"a", "b", "c"})
    CHECK(stage.client({"run", "--detach", "--session", name, name}).out == concat(name, "\n"));
  stage.model.http().await_requests(1);
  CHECK((stage.status()["queueDepth"] == 2 && stage.status()["workers"][0]["session"] == "a"));
  CHECK_THAT(stage.client({"fetch", "a"}), Exits(75));
  for (const char* name : {"b", "a"})
    CHECK(json::parse(stage.client({"cancel", name, "--json"}).out)["exitCode"] == 143);
  stage.model.http().await_requests(2);
  Background follower(stage.command({"zero", "daemon", "attach", "c"}));
  follower.await_line("run_start");
  CHECK_THAT(stage.client({"stop"}), Exits(0));
  CHECK_THAT(follower.await_end(), Exits(75));

  stage.start();
  const Result resumed = stage.client({"attach", "c"});
  CHECK((resumed.status == 0 && json_lines(resumed.out, "run_start").size() == 1 &&
         json_lines(resumed.out, "run_end").size() == 1));
  CHECK((stage.model.request_count() == 3 && stage.model.last_seen().user == Strings{"c"}));
  CHECK_THAT(stage.client({"attach", "a"}), Exits(143));
}

TEST_CASE("a restart keeps what specialists have spent, and retention spares what is queued", "[daemon]") {
  DaemonStage stage({says("old"), calls("Task", R"({"prompt": "help"})"),
                     plays({.text = "helped", .prompt_tokens = 50'000}), stalls(), says("done")});
  CHECK_THAT(stage.exec({"--init-session-id", "old", "begin"}), Exits(0));
  stage.start({"start", "-f", "-j", "1"});
  stage.client({"run", "--detach", "--session", "one", "--max-tokens", "55000", "task"});
  stage.client({"run", "--detach", "--session", "two", "--resume", "old", "more"});
  stage.model.http().await_requests(4);
  stage.kill();
  stage.configure(R"({"retention": {"maxAge": "1ms"}})");
  stage.start({"start", "-f", "-j", "1"});
  CHECK_THAT(stage.client({"attach", "two"}), Exits(0));
  CHECK(stage.model.last_seen().assistant == Strings{"old"});
  CHECK((stage.model.seen(4).max_output > 0 && stage.model.seen(4).max_output < 5000));
}

TEST_CASE(
    "killed at any point, and among bad clients, the daemon starts each task once and tells its true status",
    "[daemon]") {
  constexpr size_t run_count = 200;
  constexpr size_t at_once = 10;
  // Each third task is given up, which is status 4.
  DaemonStage stage({decides([](const Seen& seen) {
    if (seen.results.empty()) return Turn{.calls = {{"list_directory", "{}"}}};
    if (parse_count(seen.user.at(0)).value() % 3 == 0)
      return Turn{.calls = {{"give_up", R"({"reason": "no"})"}}};
    return Turn{.text = "did " + seen.user.at(0)};
  })});
  const auto status_of = [](size_t task) { return task % 3 == 0 ? 4 : 0; };
  Dice dice(19);
  stage.start();
  for (size_t first = 0; first < run_count; first += at_once) {
    daemon::Channel silent = stage.connect();
    stage.connect().write(dice.text({"\1", std::string(1, '\0'), "{"}, 1, 50'000));
    const size_t asked = stage.model.request_count();
    std::list<Background> clients;
    for (size_t task = first; task < first + at_once; ++task) {
      // A client that finds no daemon says so, and its user would try again.
      clients.emplace_back(stage.command({"sh", "-c",
                                          concat("while zero daemon run --session r", task, " ", task,
                                                 "; s=$?; [ $s = 3 ]; do :; done; exit $s")}));
    }
    stage.model.http().await_requests(asked + dice.below(2 * at_once));
    stage.send({{"type", "attach"}, {"session", concat("r", first)}});
    stage.kill();
    stage.start();
    for (size_t task = first; Background & client : clients) {
      const Result result = client.await_end();
      INFO(task << ": " << result.out << result.err);
      CHECK(result.status == status_of(task));
      CHECK(event_parts(result.out, "run_end", "/exitCode") == Strings{concat(status_of(task))});
      CHECK(json_lines(result.out, "run_start").size() == 1);
      if (result.status == 0) CHECK(json_lines(result.out, "final").at(0)["text"] == concat("did ", task));
      ++task;
    }
  }
  const Json runs = stage.status()["sessions"];
  CHECK((runs.size() == run_count && json_from(stage, {"sessions", "--json"}).size() == run_count));
  for (const Json& run : runs) {
    const std::string task = json::text(run, "id").substr(1);
    const std::vector<Json> messages = records_of(stage, json::text(run, "sessionId"), "message");
    CHECK(std::ranges::count_if(messages,
                                [&](const Json& one) { return one["payload"]["content"] == task; }) == 1);
    CHECK(run["exitCode"] == status_of(parse_count(task).value()));
  }
}

}  // namespace
}  // namespace zero::test
