#include <nlohmann/json.hpp>

#include "e2e/cron/crontab.hpp"
#include "support/background.hpp"
#include "support/check.hpp"
#include "support/paths.hpp"
#include "support/records.hpp"

namespace zero::test {
namespace {

/// A Stage with the program `restart`, which notes its arguments and its input outside the workspace.
class Server : public Crontab {
 public:
  explicit Server(std::vector<Step> script) : Crontab(std::move(script)) {
    write(root / "programs/restart",
          "#!/bin/sh\necho \"$* $(cat)\" >>\"$HOME/restarts\" && echo restarted\n");
    std::filesystem::permissions(root / "programs/restart", std::filesystem::perms::owner_all);
    environment.set("PATH", concat(root / "programs", ":", environment.get("PATH")));
  }

  std::string restarts() const { return exists(home / "restarts") ? read(home / "restarts") : ""; }
  /// Returns the request's id.
  std::string leave_request(Strings options = {"--ask-run", "restart *"}) const {
    options.insert(options.end(), {"-o", "stream-json", "task"});
    const Result result = exec(options);
    REQUIRE_THAT(result, Exits(7));
    return json_lines(result.out, "run_end").at(0).at("approvalId");
  }
};

TEST_CASE("a command waits for approval, runs once, and the session goes on under its former grants",
          "[approvals]") {
  const Server server(
      {plays({.text = "It hangs.\nRuns outside the sandbox:",
              .calls = {{"bash", R"({"command": "echo now | restart web || touch plan-b; touch after"})"},
                        {"write_file", R"({"path": "later", "content": ""})"}}}),
       runs("touch written; restart db"), says("All is up.")});
  const std::string id = server.leave_request({"--auto", "low", "--ask-run", "restart *"});
  CHECK(server.model.request_count() == 1);
  CHECK_FALSE((server.exists("plan-b") || server.exists("after") || server.exists("later") ||
               !server.restarts().empty()));
  CHECK_THAT(server.zero({"sessions", "list", "--status", "waiting"}).out, Contains(id.substr(0, 8)));
  CHECK_THAT(server.zero({"approvals"}).out, StartsWith(id) && Contains("restart web"));
  CHECK_THAT(server.zero({"approvals", "show", id}).out,
             Contains("The agent says:\n  | It hangs.\n  | Runs outside the sandbox:\n") &&
                 Contains("/programs/restart web\nWith this input:\n  | now\n"));

  // It is approved from another directory and with another PATH, and then asks again.
  CHECK_THAT(server.shell("cd /; PATH=${PATH#*:} zero approvals approve " + id), Exits(7));
  CHECK(server.restarts() == "web now\n");
  CHECK(server.model.last_seen().results.back() == "restarted\n[exit status 0]");
  CHECK(server.exists("written"));
  CHECK_THAT(server.zero({"approvals", "approve", id}).err, Contains("not that session's latest request"));

  const std::string session(cut(id, '.').first);
  const Result last = server.zero({"approvals", "approve", session});
  CHECK_THAT(last, Exits(0));
  CHECK(last.out == "All is up.\n");
  CHECK_THAT(server.zero({"approvals", "approve", session}), Exits(2));
  CHECK(server.restarts() == "web now\ndb \n");
  CHECK(server.zero({"approvals", "list"}).out.empty());
}

TEST_CASE("a process that waits for typed input asks as any command does", "[approvals]") {
  const Server server(
      {calls("exec_command", json::dump({{"cmd", "restart web"}, {"tty", GENERATE(false, true)}})),
       says("ok")});
  CHECK_THAT(server.zero({"approvals", "approve", server.leave_request()}), Exits(0));
  CHECK(server.restarts() == "web \n");
}

TEST_CASE("a file that a flag names is found from wherever the request is approved", "[approvals]") {
  const Server server({calls("exec_command", R"({"cmd": "true"})"), says("[]")});
  server.write("schema.json", R"({"type": "array"})");
  server.leave_request({"--ask", "bash*", "--output-schema", "schema.json"});
  CHECK(server.shell("cd /; zero approvals approve last").out == "[]\n");
}

TEST_CASE("of many who approve at once, one runs the command", "[approvals]") {
  const Server server({runs("restart web"), says("ok")});
  const std::string id = server.leave_request();
  CHECK(server
            .shell(concat("for i in $(seq 8); do zero exec --resume ", cut(id, '.').first,
                          " --ask-run 'restart *' --approve ", id, " & done; wait"))
            .out == "ok\n");
  CHECK(server.restarts() == "web \n");
}

TEST_CASE("a request that is denied, withdrawn or expired never runs", "[approvals]") {
  const Server server({runs("restart web"), says("ok")});
  const std::string fate = GENERATE("denied", "withdrawn", "expired");
  server.configure(concat(R"({"sandbox": {"askRun": ["restart *"]}, "approvalTimeout": ")",
                          fate == "expired" ? "1ms" : "1h", "\"}"));
  const std::string id = server.leave_request({});
  if (fate == "denied")
    CHECK_THAT(server.zero({"approvals", "deny", id, "--reason", "not at noon"}), Exits(0));
  if (fate != "withdrawn")
    CHECK_THAT(server.zero({"approvals", "list", "--all", "--json"}).out, Contains(fate));
  if (fate != "expired") CHECK_THAT(server.exec({"--continue"}), Exits(0));
  if (fate == "denied") CHECK_THAT(server.model.all_sent(), Contains("refused it: not at noon"));
  const Result late = server.zero({"approvals", "approve", id});
  CHECK_THAT(late, Exits(2));
  CHECK_THAT(late.err, Contains(fate));
  CHECK(server.restarts().empty());
  CHECK(server.zero({"approvals"}).out.empty());
}

TEST_CASE("a tool of --ask runs after approval, in every API, and nothing in it is hidden from the approver",
          "[approvals]") {
  const std::string arguments = json::dump({{"path", "note"}, {"content", "one\r\x1b[2Ktwo\u202e\n"}});
  const Api api = GENERATE(from_range(all_apis));
  const Stage stage({plays({.calls = {{"write_file", arguments}}, .reasoning = "hm"}), says("ok")}, api);
  if (api == Api::chat) stage.configure(R"({"ask": ["write_file"]})");
  CHECK_THAT(stage.exec(api == Api::chat ? Strings{"task"} : Strings{"--ask", "write_file", "task"}),
             Exits(7));
  CHECK_FALSE(stage.exists("note"));
  CHECK_THAT(stage.zero({"approvals", "show", "last"}).out,
             Contains("  | one\\x0d\\x1b[2Ktwo") && Contains("202E"));
  CHECK_THAT(stage.zero({"approvals", "approve", "last"}), Exits(0));
  CHECK_THAT(stage.read("note"), StartsWith("one\r"));
}

TEST_CASE("a request of version 1 still reads, and a damaged one is named", "[approvals]") {
  const Server server({runs("restart web")});
  const std::string session(cut(server.leave_request(), '.').first);
  const Path file = server.home / ".local/share/zero/sessions" / session / "approval.json";
  server.write(file, server.read(source_directory() / "tests/samples/approval-1.json"));
  CHECK_THAT(server.zero({"approvals", "show", session}).out,
             Contains("denied: not at noon") && Contains("  /usr/bin/systemctl restart nginx\n"));
  server.write(file, R"({"version": 2})");
  CHECK_THAT(server.zero({"approvals"}).err, Contains("approval.json") && Contains("later version"));
  CHECK_THAT(server.zero({"approvals", "approve", session}), Exits(1));
}

TEST_CASE("a run that can't wait refuses the call, and says so in its status", "[approvals]") {
  const Server server({runs("restart web"), calls("give_up", R"({"reason": "no"})")});
  const Result result = server.exec({"--no-session", "--ask-run", "restart *", "task"});
  CHECK_THAT(result, Exits(5));
  CHECK_THAT(result.err, Contains("a run with no session can't wait"));
  CHECK(server.restarts().empty());
}

TEST_CASE("a user who is present is simply asked", "[approvals][chat]") {
  const Server server({runs("restart web; restart db"), says("ok")});
  Background run(server.command(
      {"zero", "exec", "-i", "stream-json", "-o", "stream-json", "--interactive", "--ask-run", "restart *"}));
  run.send(R"({"schemaVersion": 2, "type": "prompt", "content": "go"})"
           "\n");
  for (const auto& [unit, decision] : {std::pair{"web", "deny"}, {"db", "once"}}) {
    const Json request = json::parse(run.await_line("\"permission_request\""));
    CHECK_THAT(json::text(request["args"], "command"), EndsWith(concat("/restart ", unit)));
    run.send(json::dump({{"schemaVersion", 2},
                         {"type", "permission_response"},
                         {"requestId", request["requestId"]},
                         {"decision", decision}}) +
             '\n');
  }
  CHECK_THAT(run.await_line("\"turn_end\""), Contains("success"));
  CHECK(server.restarts() == "db \n");
}

TEST_CASE("a job delivers its request, and its --then fires once that is approved", "[approvals][cron]") {
  const Server server({runs("restart web"), says("It is up.")});
  server.add("web", {"--if", "echo x >>checks", "--on-approval", "cat >mail; echo $ZERO_APPROVAL_ID >id",
                     "--then", "cat >report", "--on-failure", "touch alarm", "--", "--ask-run", "restart *"});
  CHECK_THAT(server.tick(1), Exits(0));
  const std::string id(trim(server.read("id")));
  CHECK_THAT(server.read("mail"), Contains("Job:       web") && Contains("zero approvals approve " + id));
  CHECK(server.runs("web").at(0)["status"] == "waiting");
  CHECK_FALSE(server.exists("report"));

  CHECK(server.zero({"approvals", "approve", id}).out == "It is up.\n");
  CHECK(server.read("report") == "It is up.\n");
  CHECK(server.read("checks") == "x\n");
  CHECK(server.restarts() == "web \n");
  CHECK(server.runs("web").size() == 2);
  CHECK_FALSE(server.exists("alarm"));
}

const Step submits = calls("submit_spec", R"({"title": "Move to TOML!", "plan": "# Steps\n1. Do it."})");

TEST_CASE("a job that skips what is unchanged asks again once its request has expired", "[approvals][cron]") {
  const Server server({runs("restart web")});
  server.add("web", {"--if", "echo down", "--if-changed", "--on-approval", "echo $ZERO_APPROVAL_ID >id", "--",
                     "--ask-run", "restart *"});
  server.tick(1);
  server.tick(2);
  const Path file = session_directory(server, cut(server.read("id"), '.').first) / "approval.json";
  Json request = json::parse(server.read(file));
  request["expiresAt"] = "2020-01-01T00:00:00Z";
  server.write(file, json::dump(request));
  server.tick(3);
  server.tick(4);
  CHECK(server.statuses("web") == "waiting skipped waiting skipped");
}

TEST_CASE("it also asks again if the fault is back after an approval", "[approvals][cron]") {
  const Server server({runs("restart web"), says("It is up."), runs("restart web")});
  server.add("web", {"--if", "echo down", "--if-changed", "--", "--ask-run", "restart *"});
  server.tick(1);
  CHECK_THAT(server.zero({"approvals", "approve", "last"}), Exits(0));
  server.tick(2);
  server.tick(3);
  CHECK(server.statuses("web") == "waiting ok waiting skipped");
}

TEST_CASE("a fault that the agent mended is new when it is back, and one that it did not mend is old",
          "[grants][cron]") {
  const auto [level, script, statuses] = GENERATE(table<std::string, std::string, std::string>({
      {"read", "restart web", "ok ok"},
      {"low", "touch mended", "ok ok"},
      {"read", "restart db", "ok skipped"},
      {"read", "true", "ok skipped"},
  }));
  INFO(script);
  const Server server({runs(script), says("I have tried.")});
  server.add("web", {"--if", "echo >>~/looks; ! grep -qs web ~/restarts && test ! -e mended", "--if-changed",
                     "--auto", level, "--", "--allow-run", "restart *"});
  server.tick(1);
  CHECK(server.read(server.home / "looks").size() == (script == "true" ? 1 : 2));
  server.shell("rm -f mended ~/restarts");
  server.tick(2);
  CHECK(server.statuses("web") == statuses);
}

TEST_CASE("an approved run keeps its memory, whatever has become of the approver's directory",
          "[approvals]") {
  const Server server({runs("restart web"), says("It is up.")});
  const std::string id = server.leave_request({"--ask-run", "restart *", "--remember", "memory.json"});
  CHECK_THAT(server.shell("mkdir gone; cd gone; rmdir ../gone; zero approvals approve " + id), Exits(0));
  CHECK_THAT(server.read("memory.json"), Contains("It is up."));
}

TEST_CASE("no request is left that could not be approved", "[approvals]") {
  const Server server({runs("restart web"), insists("[]")});
  server.shell("zero exec -n --ask-run 'restart *' --output-schema <(echo {}) task");
  CHECK_THAT(server.model.all_sent(), Contains("--output-schema names a pipe"));
  CHECK(server.zero({"approvals"}).out.empty());
}

TEST_CASE("an approved command acts on the run's target, and not on the approver's", "[approvals]") {
  const Server server({runs("printenv KUBECONFIG DOCKER_HOST"), insists("ok")});
  CHECK_THAT(server.shell("KUBECONFIG=/prod zero exec -n --ask-run 'printenv *' task"), Exits(7));
  CHECK_THAT(server.zero({"approvals", "show", "last"}).out, Contains("  | KUBECONFIG=/prod\n"));
  CHECK_THAT(server.shell("KUBECONFIG=/staging DOCKER_HOST=other zero approvals approve last"), Exits(0));
  CHECK_THAT(server.model.last_seen().results.back(), StartsWith("/prod\n[exit status 1"));
}

TEST_CASE("a spec is drafted without a change, edited, approved and carried out", "[approvals][spec]") {
  const Server server({runs("touch early; restart web"), submits, runs("touch made"), says("Done.")});
  server.leave_request({"--use-spec", "--spec-model", "thinker", "--spec-reasoning-effort", "high", "--auto",
                        "low", "--allow-run", "restart *"});
  CHECK_FALSE((server.exists("early") || !server.restarts().empty()));
  CHECK_THAT(server.model.all_sent(),
             Contains(R"("model":"thinker")") && Contains(R"("reasoning_effort":"high")"));
  const Json shown = json::parse(server.zero({"spec", "show", "last", "--json"}).out);
  const std::string id = shown["specId"];
  CHECK_THAT(id, EndsWith("-move-to-toml"));
  CHECK(shown["specStatus"] == "draft");
  CHECK(server.read(".zero/specs/" + id + ".md") == "# Steps\n1. Do it.\n");
  CHECK_THAT(server.zero({"spec", "list"}).out, StartsWith(id));

  server.write(".zero/specs/" + id + ".md", "\xEF\xBB\xBF# Steps\r\n1. Do it well.\r\n");
  const Json approved =
      json::parse(server.zero({"spec", "approve", id, "--comment", "mind the tests", "--json"}).out);
  CHECK(json::parse(server.zero({"spec", "approve", id, "--json"}).out) == approved);
  CHECK_THAT(server.zero({"spec", "reject", id}), Exits(2));
  CHECK(server.model.request_count() == 2);
  CHECK(server.shell(approved["next"]).out == "Done.\n");
  CHECK(server.exists("made"));
  CHECK_THAT(server.model.seen(2).user.at(0),
             Contains("mind the tests") && Contains("# Steps\n1. Do it well.\n"));
  CHECK(server.model.http().requests().back().json()["model"] == "mock");
}

TEST_CASE("a spec can be rejected, or approved and run in one step, and takes no other's name",
          "[approvals][spec]") {
  const Server server({submits, submits, runs("touch made"), says("Done.")});
  const std::string first = server.leave_request({"--use-spec"});
  const std::string second = server.leave_request({"--use-spec", "--auto", "low"});
  CHECK_THAT(server.zero({"spec", "reject", first, "--reason", "too big"}).out,
             Contains("-move-to-toml is rejected"));
  CHECK_THAT(server.zero({"spec", "approve", first}), Exits(2));
  CHECK_THAT(server.zero({"spec", "show", "no-such-spec"}), Exits(2));
  CHECK_THAT(server.zero({"approvals", "show", second}).out,
             Contains("-move-to-toml-2.md") && Contains("  | 1. Do it."));
  CHECK(server.zero({"approvals", "approve", second}).out == "Done.\n");
  CHECK(server.exists("made"));
}

TEST_CASE("a session that drafts a spec goes on drafting, and last is the latest spec", "[approvals][spec]") {
  const Server server(
      {submits, runs("touch unapproved"), submits, says("Other work."), runs("touch made"), says("Done.")});
  server.configure(R"({"autonomy": "low", "approvalTimeout": "1ms"})");
  server.leave_request({"--use-spec", "--allow-run", "restart *"});
  const std::string advice = server.zero({"spec", "approve", "last"}).err;
  REQUIRE_THAT(advice, Contains("has expired") && Contains("--allow-run=restart *"));

  server.configure(R"({"autonomy": "low"})");
  CHECK_THAT(server.shell(advice.substr(advice.find("zero exec"))), Exits(7));
  CHECK_FALSE(server.exists("unapproved"));
  CHECK_THAT(server.exec({"task"}), Exits(0));
  CHECK_THAT(server.zero({"spec", "approve", "last", "--comment", "one"}).out, Contains("-2 is approved"));
  CHECK_THAT(server.zero({"spec", "approve", "last", "--comment", "another"}), Exits(2));
  const std::string next = server.zero({"approvals", "approve", "last"}).err;
  REQUIRE_THAT(next, Contains("approved already; this carries it out: zero exec"));
  CHECK(server.shell(next.substr(next.find("zero exec"))).out == "Done.\n");
  CHECK(server.exists("made"));
}

TEST_CASE("a spec is written through no link, and a draft with no spec is incomplete", "[approvals][spec]") {
  const Stage stage({submits, says("I would do it.")});
  std::filesystem::create_directories(stage.work / ".zero");
  std::filesystem::create_directory_symlink(stage.home, stage.work / ".zero/specs");
  const Result result = stage.exec({"--use-spec", "task"});
  CHECK_THAT(result, Exits(4));
  CHECK_THAT(result.err, Contains("no spec was handed in"));
  CHECK(stage.shell("ls ~ | grep -c md").out == "0\n");
}

TEST_CASE("--plan only reads, whatever else is allowed", "[approvals][spec]") {
  const Server server({runs("touch made; restart web"), insists("The plan.")});
  server.configure(R"({"autonomy": "high"})");
  CHECK(server.exec({"--plan", "--allow", "write_file", "--allow-run", "restart *", "task"}).out ==
        "The plan.\n");
  CHECK_THAT(join(server.model.seen(0).tools, " "), !Contains("write_file"));
  CHECK_FALSE((server.exists("made") || !server.restarts().empty()));
  CHECK_THAT(server.exec({"--plan", "--auto", "low", "task"}), Exits(2));
}

}  // namespace
}  // namespace zero::test
