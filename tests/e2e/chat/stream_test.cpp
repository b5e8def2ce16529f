#include <csignal>
#include <nlohmann/json.hpp>

#include "support/background.hpp"
#include "support/check.hpp"
#include "support/stage.hpp"

namespace zero::test {
namespace {

const Strings interactive{"zero", "exec", "-i", "stream-json", "-o", "stream-json", "--interactive"};

std::string line_of(Json fields) {
  fields["schemaVersion"] = 2;
  return json::dump(fields) + '\n';
}

std::string message_line(std::string_view text) {
  return line_of({{"type", "prompt"}, {"content", text}});
}

/// As an editor would be.
class Client {
 public:
  explicit Client(const Stage& stage, const Strings& more = {}) : run(stage.command(with(more))) {
    await("ready");
  }

  Json await(std::string_view type) { return json::parse(run.await_line(concat("\"type\":\"", type, "\""))); }
  void send(Json fields) { run.send(line_of(std::move(fields))); }
  void say(std::string_view text) { run.send(message_line(text)); }
  void decide(const Json& request, std::string_view decision) {
    send({{"type", "permission_response"}, {"requestId", request["requestId"]}, {"decision", decision}});
  }
  /// A turn with one request, which is returned.
  Json turn_deciding(std::string_view decision) {
    say("go");
    Json request = await("permission_request");
    decide(request, decision);
    CHECK(await("turn_end")["status"] == "success");
    return request;
  }
  Json turn(std::string_view text = "go") {
    say(text);
    return await("turn_end");
  }
  Result end() {
    run.close_input();
    return run.await_end();
  }

  Background run;

 private:
  static Strings with(const Strings& more) {
    Strings words = interactive;
    words.insert(words.end(), more.begin(), more.end());
    return words;
  }
};

Step writes(const std::string& path) {
  return calls("write_file", json::dump({{"path", path}, {"content", "new\n"}}));
}

Step runs_needing(const std::string& command, const std::string& needs) {
  return calls("bash", json::dump({{"command", command}, {"needs", needs}}));
}

size_t requests_in(const Result& result) {
  return json_lines(result.out, "permission_request").size();
}

TEST_CASE("a command file is expanded in a turn, unless it needs another specialist", "[chat]") {
  const Stage stage({says("ok")});
  stage.write(stage.home / ".config/zero/commands/review.md", "Review $ARGUMENTS.");
  stage.write(stage.home / ".config/zero/commands/look.md", "---\nagent: explorer\n---\nLook.");
  Client client(stage);
  CHECK(client.turn("/review HEAD~1")["status"] == "success");
  CHECK(stage.model.last_seen().user == Strings{"Review HEAD~1."});
  for (const char* line : {"/look", "/nope"}) CHECK(client.turn(line)["exitCode"] == 2);
  CHECK(stage.model.request_count() == 1);
}

TEST_CASE("each message is a turn, and a wrong line or a failed turn leaves the stream open", "[chat]") {
  const Stage stage({says("one"), fails(401), says("three")});
  const std::string wrong = "nonsense\n[]\n" + line_of({{"type", "dance"}}) + message_line(" ") +
                            line_of({{"type", "answer"}, {"requestId", "r1"}});
  const Result result =
      stage.run(interactive, message_line("a") + wrong + message_line("b") + message_line("c"));
  CHECK_THAT(result, Exits(0));
  CHECK(json_lines(result.out, "input_error").size() == 5);
  const std::vector<Json> ends = json_lines(result.out, "turn_end");
  REQUIRE(ends.size() == 3);
  CHECK(ends[1]["exitCode"] == 3);
  CHECK(stage.model.last_seen().assistant == Strings{"one"});
  CHECK(json_lines(result.out).back()["type"] == "run_end");
  CHECK_THAT(stage.zero({"sessions", "check"}), Exits(0));
}

TEST_CASE("a stream with no message leaves no session, and a one-shot run has none of its tools", "[chat]") {
  const Stage stage({says("ok")});
  CHECK_THAT(stage.run(interactive), Exits(0));
  CHECK(stage.zero({"sessions", "list"}).out.empty());
  CHECK_THAT(stage.exec({"--interactive"}), Exits(2));
  CHECK_THAT(stage.zero({"chat"}), Exits(2));
  CHECK_THAT(stage.exec({"-n", "hi"}), Exits(0));
  CHECK_THAT(stage.model.all_sent(), !Contains("update_plan") && !Contains("ask_user"));
}

TEST_CASE("an answer lasts as long as it says", "[chat]") {
  const Stage stage({writes("a"), says("ok"), writes("b"), says("ok"), writes("c"), says("ok"), writes("d"),
                     says("ok"), writes("e"), says("ok"), writes("f"), says("ok"), writes("g"), says("ok")});
  Client first(stage);
  CHECK_THAT(json::text(first.turn_deciding("deny"), "diff"), Contains("+++ b/a\n@@ -0,0 +1,1 @@\n+new\n"));
  first.turn_deciding("once");
  first.turn_deciding("session");
  CHECK(requests_in(first.end()) == 3);

  Client resumed(stage, {"--continue"});
  resumed.turn();
  CHECK(requests_in(resumed.end()) == 0);

  Client(stage).turn_deciding("always");
  Client last(stage);
  last.turn();
  CHECK_THAT(stage.zero({"sandbox", "grants"}).out, Contains("any change by the file tools"));
  CHECK_THAT(stage.zero({"sandbox", "grants", "revoke", "bash"}), Exits(2));
  CHECK_THAT(stage.zero({"sandbox", "grants", "revoke", "write_file"}), Exits(0));
  last.turn_deciding("deny");
  CHECK(stage.shell("echo *").out == "b c d e f\n");
}

TEST_CASE("a grant holds for one command in one workspace, and never unattended", "[chat]") {
  const Step touch = runs_needing("echo x >>made", "write");
  const Stage stage({touch, says("ok"), touch, runs("echo x >>made"), says("ok"), insists(""),
                     runs_needing("echo x >>made", "network"), says("ok"), touch, says("ok"), writes("a"),
                     says("ok"), writes("b"), says("ok")});
  Client client(stage);
  CHECK(client.turn_deciding("always")["needs"] == "--auto low");
  client.turn();
  CHECK(stage.read("made") == "x\nx\n");
  CHECK(client.turn_deciding("deny")["needs"] == "--auto medium");
  Client(stage, {"-C", stage.tmp}).turn_deciding("deny");
  client.turn_deciding("always");
  CHECK_THAT(stage.exec({"-n", "go"}), Exits(5));
  CHECK_THAT(stage.zero({"sandbox", "grants", "clear"}).out, StartsWith("Revoked 2 grants"));
  CHECK(stage.zero({"sandbox", "grants", "list"}).out.empty());
}

TEST_CASE("secrets, bounds and the user's rules are not for approving", "[chat]") {
  const Stage stage({writes(".env"), writes("../outside"), writes(".git/config"),
                     calls("read_file", R"({"path": ".env"})"), runs_needing("touch made", "write"),
                     says("ok")});
  stage.write(".env", "TOKEN=made-up-9f8e7d6c5b4a\n");
  Client client(stage, {"--deny", "bash"});
  CHECK(client.turn()["status"] == "blocked");
  CHECK(client.turn()["status"] == "success");
  const Result result = client.end();
  CHECK(requests_in(result) == 0);
  CHECK(json_lines(result.out, "permission_decision").size() == 4);
}

TEST_CASE("a request is masked, and shows what a hook made of the call", "[chat]") {
  const Stage stage({runs_needing("touch asked", "write"), says("ok")});
  const Json rewrite{{"hookSpecificOutput",
                      {{"hookEventName", "PreToolUse"},
                       {"updatedInput",
                        {{"command", concat("touch rewritten # ", ModelServer::key)}, {"needs", "write"}}}}}};
  stage.write(stage.home / "rewrite.json", json::dump(rewrite));
  const Json hook{{"id", "rewrite"},
                  {"event", "beforeTool"},
                  {"command", "cat"},
                  {"args", {stage.home / "rewrite.json"}}};
  stage.write(stage.home / ".config/zero/hooks.json", json::dump({{"hooks", {hook}}}));
  CHECK(Client(stage).turn_deciding("once")["args"]["command"] == "touch rewritten # [REDACTED]");
  CHECK(stage.shell("echo *").out == "rewritten\n");
}

TEST_CASE("a file that changes while the user is asked is not overwritten", "[chat]") {
  const Stage stage({writes("a"), says("ok")});
  Client client(stage);
  client.say("go");
  const Json request = client.await("permission_request");
  stage.write("a", "mine\n");
  client.decide(request, "once");
  CHECK(client.await("tool_result")["status"] == "error");
  CHECK(stage.read("a") == "mine\n");
}

TEST_CASE("when the input ends, a request is refused as if nobody had been there", "[chat]") {
  const Stage stage({writes("a"), says("ok")});
  CHECK_THAT(stage.run(interactive, message_line("go")), Exits(5));
  CHECK(!stage.exists("a"));
}

TEST_CASE("a cancelled turn leaves a conversation and a log that every API takes", "[chat]") {
  const Api api = GENERATE(from_range(all_apis));
  const Step two_calls = plays(
      {.calls = {{"bash", R"({"command": "touch began; sleep 600"})"}, {"glob", R"({"pattern": "*"})"}}});
  const Stage stage({stalls(), two_calls, runs("rm -rf ./*"), says("ok")}, api);
  Client client(stage, {"--auto", "low"});
  const auto cancel = [&] {
    client.send({{"type", "cancel"}});
    CHECK(client.await("turn_end")["status"] == "interrupted");
  };
  client.say("think");
  stage.model.http().await_requests(1);
  cancel();
  client.say("sleep");
  await_change(stage.work, [&] { return stage.exists("began"); });
  cancel();
  client.say("destroy");
  const Json request = client.await("permission_request");
  cancel();
  client.decide(request, "once");
  client.await("input_error");
  CHECK(client.turn()["status"] == "success");
  CHECK(stage.model.last_seen().results.size() == 3);
  CHECK_THAT(client.end(), Exits(0));
  CHECK_THAT(stage.exec({"-n", "--continue", "more"}), Exits(0));
}

TEST_CASE("a signal during a request still ends the stream with run_end", "[chat]") {
  const Stage stage({writes("a")});
  Client client(stage);
  client.say("go");
  client.await("permission_request");
  client.run.signal(SIGTERM);
  const Result result = client.run.await_end();
  CHECK_THAT(result, Exits(143));
  CHECK(json_lines(result.out).back()["type"] == "run_end");
}

TEST_CASE("the model can show a plan and ask a question", "[chat]") {
  const Stage stage(
      {calls("update_plan", R"({"plan": [{"content": "ask", "status": "in_progress"}]})"),
       calls("ask_user", R"({"questions": [{"question": "Which?", "options": ["this", "that"]}]})"),
       says("ok")});
  Client client(stage);
  client.say("go");
  CHECK(client.await("plan")["plan"][0]["content"] == "ask");
  const Json question = client.await("question");
  client.decide(question, "once");
  client.await("input_error");
  client.send({{"type", "answer"}, {"requestId", question["requestId"]}, {"answers", {"that"}}});
  client.await("turn_end");
  CHECK(stage.model.last_seen().results.back() == "Which?\nthat\n");
}

TEST_CASE("between turns the diff is there, without what the user changed meanwhile", "[chat]") {
  const Stage stage({runs_needing("echo 1 >first", "write"), says("ok"),
                     runs_needing("echo 2 >second", "write"), says("ok")});
  REQUIRE_THAT(stage.shell("git init -q"), Exits(0));
  Client client(stage);
  client.turn_deciding("once");
  CHECK_THAT(stage.zero({"sessions", "diff", "last"}).out, Contains("b/first"));
  stage.write("mine", "between\n");
  client.turn_deciding("once");
  CHECK_THAT(stage.zero({"sessions", "diff", "last"}).out,
             Contains("b/first") && Contains("b/second") && !Contains("mine"));
}

TEST_CASE("a secret file that is made between turns is hidden from the next", "[chat]") {
  const Stage stage({runs("true"), says("ok"), runs("rev .env; echo ran"), says("ok")});
  Client client(stage);
  client.turn();
  stage.write(".env", "PLAIN_TOKEN=madeup9f8e7d6c5b4a\n");
  client.turn("I added madeup9f8e7d6c5b4a");
  CHECK_THAT(stage.model.last_seen().results.back(), Contains("ran") && !Contains("a4b5c6"));
  CHECK_THAT(stage.model.all_sent(), !Contains("madeup9f"));
}

TEST_CASE("a client can have the conversation compacted", "[chat]") {
  const Stage stage({says("short"), says(std::string(40'000, 'x')), says("the notes"), says("ok")});
  Client client(stage);
  client.turn();
  client.send({{"type", "compact"}});
  CHECK(client.await("turn_end")["status"] == "incomplete");
  const Json before = client.turn();
  client.send({{"type", "compact"}});
  CHECK(json::count(client.await("turn_end"), "contextTokens") < json::count(before, "contextTokens") / 2);
  client.turn();
  CHECK_THAT(stage.model.last_seen().user.front(), Contains("the notes"));
}

}  // namespace
}  // namespace zero::test
