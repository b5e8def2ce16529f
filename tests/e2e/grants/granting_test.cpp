#include <nlohmann/json.hpp>

#include "base/compression.hpp"
#include "base/encoding.hpp"
#include "net/form.hpp"
#include "support/check.hpp"
#include "support/scene.hpp"
#include "support/skip.hpp"
#include "support/stage.hpp"
#include "support/tls_front.hpp"

namespace zero::test {
namespace {

TEST_CASE("a granted command works in a pipeline, is logged and masked, and may leave a daemon",
          "[grants][run]") {
  if (!can_make_hosts()) return;
  const SetUp set_up = GENERATE(from_range(main_set_ups));
  INFO(set_up.name());
  Scene scene(set_up, {runs("seq 100000 | MINE=1 tool 'a b' | tail -n 2; echo ${PIPESTATUS[1]}"),
                       runs("rm -rf /outside/directory"), says("ok")});
  scene.install("/opt/bin/tool",
                "tee /outside/copy; echo \"$1|$MINE|$DEPLOY_TOKEN|$PWD\"; (cat /tmp/go; echo alive "
                ">/tmp/done) >/dev/null 2>&1 & exit 3");
  scene.environment.set("DEPLOY_TOKEN", concat(Host::secret, "-deploy"));
  const Result result = scene.shell(
      "mkfifo /tmp/go /tmp/done; zero exec --allow-run 'tool *' --allow-run 'rm -rf /outside/directory' task "
      "&& : >/tmp/go && cat /tmp/done");
  CHECK(result.out == "ok\nalive\n");
  CHECK_THAT(scene.results().at(0), StartsWith("100000\na b||[REDACTED]|/work\n3\n"));
  CHECK(scene.read("/outside/copy").size() == 588'895);
  CHECK_FALSE(scene.exists("/outside/directory"));
  CHECK_THAT(scene.model.seen(0).system, Contains("`tool *`"));
  CHECK_THAT(scene.logs(),
             Contains("outside_start") && Contains(R"("command":["/opt/bin/tool","a b"],"exitCode":3)"));
}

TEST_CASE("under sandbox run too, a granted command's output is masked of every known secret",
          "[grants][run]") {
  if (!can_make_hosts()) return;
  const Host host({User::nobody, Kernel::complete});
  host.install("/opt/bin/tool", "echo made-up-and-stored Zk29vQm4Lx71Pw");
  host.write("/work/.env", "DB_PASSWORD=Zk29vQm4Lx71Pw\n");
  REQUIRE_THAT(host.run({"zero", "credential", "set", "STORED"}, "made-up-and-stored\n"), Exits(0));
  CHECK(host.confined("tool", {"--allow-run", "tool"}).out == "[REDACTED] [REDACTED]\n");
}

TEST_CASE("each grant and limit has a config key, and a project can only forbid", "[grants][config]") {
  if (!can_make_hosts()) return;
  Host host({User::nobody, Kernel::complete});
  const HttpServer api([](const HttpRequest&, HttpConnection& connection) { connection.respond(200); });
  host.install("/opt/bin/tool", ": >/outside/$1");
  host.write(
      "/home/user/.config/zero/config.json",
      host.with_addresses(concat(
          R"({"sandbox": {"allowRun": ["tool *"], "denyRun": ["tool no"], "allowNet": ["localhost:@TCP@"],
                 "allowSockets": ["/run/docker.sock"], "secrets": ["STORED@api.test:)",
          api.port(), R"("]}})")));
  REQUIRE_THAT(host.run({"zero", "credential", "set", "STORED"}, "a-stored-secret\n"), Exits(0));
  host.confined(concat("tool yes; tool no; : >/dev/tcp/localhost/@TCP@; curl -m 0.1 --unix-socket "
                       "/run/docker.sock a; curl -H \"Key: $STORED\" api.test:",
                       api.port()),
                {});
  CHECK_THAT(host.confined("cd tools; tool no-either", {}).err, Contains("runs only in /work"));
  CHECK(host.exists("/outside/yes"));
  CHECK_FALSE(host.exists("/outside/no"));
  CHECK_THAT(join(host.breaches(""), ","),
             Contains("@TCP@ was reached") && Contains("docker.sock was reached"));
  CHECK(api.requests().at(0).header("key") == "a-stored-secret");

  const Stage stage({runs("id -u; touch ../made"), insists("ok")});
  stage.write(".zero/config.json", R"({"sandbox": {"allowRun": ["touch *"], "denyRun": ["id *"]}})");
  CHECK_THAT(stage.exec({"--trust-project", "task"}).err,
             Contains("ignoring sandbox.allowRun") && Contains("blocked 'id *'"));
  CHECK_FALSE(stage.exists("../made"));
}

TEST_CASE("a secret goes into requests over TLS, and only if the host proves who it is", "[grants][secret]") {
  if (!have_program("nginx") || !have_program("curl")) return;
  const std::string certificate = GENERATE("good", "wrong-host");
  const std::string level = GENERATE("read", "medium");
  Stage stage({[](const HttpRequest& request, HttpConnection& connection) {
    connection.respond(200, request.header("authorization"));
  }});
  const TlsFront front(stage, certificate);
  stage.environment.set("GH_TOKEN", "made-up-token-of-a-forge");
  const Result result =
      stage.zero({"sandbox", "run", "--auto", level, "--secret", concat("GH_TOKEN@localhost:", front.port),
                  "--", "sh", "-c",
                  concat("test \"$(curl -fsS -H \"Authorization: $GH_TOKEN\" https://localhost:", front.port,
                         ")\" = $GH_TOKEN && echo $GH_TOKEN")});
  INFO(certificate << " at " << level);
  CHECK_THAT(result, Exits(certificate == "good" ? 0 : 1));
  CHECK_THAT(result.out, !Contains("made-up"));
  REQUIRE(stage.model.request_count() == (certificate == "good" ? 1 : 0));
  if (certificate == "good")
    CHECK(stage.model.http().requests()[0].header("authorization") == "made-up-token-of-a-forge");
}

TEST_CASE("TLS to a granted address must name a granted host", "[grants][net]") {
  if (!have_program("nginx") || !have_program("curl")) return;
  Stage stage({[](const HttpRequest&, HttpConnection& connection) { connection.respond(200, "hello"); }});
  const TlsFront front(stage);
  const Result result =
      stage.zero({"sandbox", "run", "--allow-net", concat("localhost:", front.port), "--", "sh", "-c",
                  concat("curl https://localhost:", front.port,
                         "; curl -k --connect-to ::localhost: https://other.test:", front.port)});
  CHECK(result.out == "hello");
  CHECK_THAT(result.err, Contains("blocked the host other.test"));
}

TEST_CASE("--env finds a stored secret, which is masked", "[grants][secret]") {
  const Stage stage({runs("echo $MY_TOKEN ${#MY_TOKEN}"), says("ok")});
  REQUIRE_THAT(stage.zero({"credential", "set", "MY_TOKEN"}, "made-up-and-stored\n"), Exits(0));
  CHECK_THAT(stage.exec({"--env", "MY_TOKEN", "task"}), Exits(0));
  CHECK(stage.model.last_seen().results.at(0) == "[REDACTED] 18\n");
  CHECK_THAT(stage.zero({"cron", "add", "@daily", "-p", "task", "--", "--env", "MY_TOKEN"}).err,
             !Contains("MY_TOKEN"));
  CHECK_THAT(stage.zero({"credential", "rm", "MY_TOKEN"}), Exits(0));
  CHECK_THAT(stage.exec({"--secret", "MY_TOKEN@example.org", "task"}).err,
             Contains("zero credential set MY_TOKEN"));
}

TEST_CASE("a secret of several lines is stored whole, listed and masked", "[grants][secret]") {
  const Stage stage({runs("echo \"$DEPLOY_KEY\" | sha256sum; echo \"$DEPLOY_KEY\" | tail -n 2"), says("ok")});
  const std::string key = "first: Zq81LmPw0vK3xT7c\nsecond: it's \"Hn52Rd9sJb4Ye6Ua\"\n";
  REQUIRE_THAT(stage.zero({"credential", "set", "DEPLOY_KEY"}, replace_all(key, "\n", "\r\n")), Exits(0));
  CHECK(stage.zero({"credential", "check", "DEPLOY_KEY"}).out ==
        "Stored for --secret and --env: DEPLOY_KEY\n");
  CHECK_THAT(stage.exec({"--env", "DEPLOY_KEY", "task"}), Exits(0));
  CHECK_THAT(stage.model.last_seen().results.at(0),
             StartsWith(sha256_hex(key)) && !Contains("Hn52") && !Contains("Zq81"));
}

TEST_CASE("a secret that the host echoes in a URL or in JSON reaches no command", "[grants][secret]") {
  if (!have_program("curl")) return;
  Stage stage({[](const HttpRequest& request, HttpConnection& connection) {
    const std::string given = request.header("authorization");
    connection.respond(200, concat(net::percent_encode(given), " ", json::dump(given)));
  }});
  stage.environment.set("TOKEN", "k3Jd/9xQ+Lm\"2Zp8w==");
  const std::string host = replace_all(stage.model.http().url(), "http://", "");
  const Result result = stage.zero({"sandbox", "run", "--secret", "TOKEN@" + host, "--", "sh", "-c",
                                    concat("curl -fsS -H \"Authorization: $TOKEN\" ", host)});
  CHECK_THAT(result, Exits(0));
  CHECK(stage.model.http().requests().at(0).header("authorization") == stage.environment.get("TOKEN"));
  CHECK_THAT(result.out, !Contains("k3Jd"));
}

TEST_CASE("an answer that the host compresses unasked passes only without the secret", "[grants][secret]") {
  if (!have_program("curl")) return;
  Stage stage({[](const HttpRequest& request, HttpConnection& connection) {
    const std::string body =
        to_zlib(request.target == "/echo" ? request.header("authorization") : "no secret");
    connection.respond(200, body, {{"Content-Encoding", "deflate"}});
  }});
  stage.environment.set("TOKEN", "k3Jd9xQLm2Zp8w");
  const std::string host = replace_all(stage.model.http().url(), "http://", "");
  const auto fetch = [&](const std::string& rest) {
    return stage
        .zero({"sandbox", "run", "--secret", "TOKEN@" + host, "--", "sh", "-c",
               concat("curl -sS -H \"Authorization: $TOKEN\" ", host, rest)})
        .out;
  };
  CHECK(fetch("/plain --compressed") == "no secret");
  CHECK(fetch("/plain | base64") == to_base64(to_zlib("no secret")) + "\n");
  CHECK_THAT(fetch("/echo --compressed"), StartsWith("zero: the host compressed its answer"));
}

TEST_CASE("a grant that can't be meant is refused before the model is asked", "[grants]") {
  const Stage stage({says("ok")});
  const std::vector<std::pair<Strings, std::string>> rows{
      {{"--allow-run", "make && make install"}, "&& has no place"},
      {{"--deny-run", "make 2>&1"}, "2>&1 has no place"},
      {{"--deny-run", "rm ~/notes"}, "~/notes has no place"},
      {{"--allow-run", "./deploy"}, "absolute path"},
      {{"--deny-run", "reboot\u00a0*"}, "typographic space"},
      {{"--ask-run", "*"}, "program's name"},
      {{"--allow-net", "https://example.org/"}, "--allow-net"},
      {{"--allow-socket", "/etc"}, "not a socket"},
      {{"--secret", "pasted-secret"}, "--secret: it must be NAME@HOST"},
      {{"--max-memory", "512"}, "512M"},
      {{"--ask", "bsah"}, "no tool 'bsah'"},
      {{"--deny-run", "rm *", "--skip-permissions-unsafe"}, "--deny-run"}};
  for (auto [options, complaint] : rows) {
    options.emplace_back("task");
    const Result result = stage.exec(options);
    CHECK_THAT(result, Exits(2));
    CHECK_THAT(result.err, Contains(complaint) && !Contains("pasted"));
  }
  CHECK(stage.model.request_count() == 0);
}

TEST_CASE("no rule is dropped in silence", "[grants]") {
  const Stage stage({says("ok")});
  CHECK_THAT(stage.exec({"--plan", "--allow-run", "id", "task"}).err, Contains("--plan only reads"));
  CHECK_THAT(stage.zero({"sandbox", "run", "--allow-run", "absent", "--", "true"}).err,
             Contains("a rule names absent"));
  stage.configure(R"({"sandbox": {"maxMemory": "1G"}})");
  CHECK_THAT(stage.exec({"--skip-permissions-unsafe", "task"}).err, Contains("none of its limits"));
  for (const char* key : {"denyRun", "askRun"}) {
    stage.configure(concat(R"({"sandbox": {")", key, R"(": ["id *"]}})"));
    CHECK_THAT(stage.exec({"--skip-permissions-unsafe", "task"}), Exits(3));
  }
  CHECK(stage.model.request_count() == 2);
}

TEST_CASE("each record of a map gets the grants, and its session shows their use", "[grants][map]") {
  const Stage stage({decides([](const Seen& seen) -> Turn {
    if (!seen.results.empty()) return {.text = "ok"};
    return {.calls = {{"bash", R"({"command": "mktemp -p \"$HOME\" made.XXX"})"}}};
  })});
  CHECK_THAT(stage.zero({"map", "--allow-run", "mktemp -p *", "task"}, "one\ntwo\n"), Exits(0));
  CHECK(stage.shell("ls ~ | grep -c made").out == "2\n");
  CHECK_THAT(stage.zero({"sessions", "show", "last"}).out,
             Contains("run outside the sandbox") && Contains("/mktemp -p "));
}

TEST_CASE("a record that waits for approval doesn't hide one that failed", "[grants][map]") {
  const Stage stage({runs("mktemp -p ~"), runs("true")});
  const Result result =
      stage.zero({"map", "-j", "1", "--max-turns", "1", "--ask-run", "mktemp -p *", "task"}, "one\ntwo\n");
  CHECK_THAT(result, Exits(4));
  CHECK_THAT(result.err, Contains("0 done, 1 failed, 1 awaiting approval; the first at index 1"));
}

TEST_CASE("a resumed map leaves a record to wait, and takes its answer once it is approved",
          "[grants][map]") {
  const Stage stage({decides([](const Seen& seen) -> Turn {
    if (!seen.results.empty()) return {.text = "made"};
    return {.calls = {{"bash", R"({"command": "mktemp -p \"$HOME\" made.XXX"})"}}};
  })});
  const auto resume = [&] {
    return json_lines(
        stage.zero({"map", "--resume", "--ask-run", "mktemp -p *", "task"}, "same\nsame\nother\n").out);
  };
  const std::vector<Json> first = resume();
  REQUIRE(first.size() == 3);
  CHECK(first[0].at("exit") == 7);
  CHECK(resume() == first);
  CHECK(stage.model.request_count() == 3);

  REQUIRE_THAT(stage.zero({"approvals", "approve", first[0].at("session")}), Exits(0));
  REQUIRE_THAT(stage.zero({"approvals", "deny", first[2].at("session")}), Exits(0));
  const Result estimate = stage.zero({"map", "--resume", "--dry-run", "task"}, "same\nsame\nother\n");
  CHECK_THAT(estimate.out, StartsWith("3 records, 1 of them still to run"));
  const std::vector<Json> later = resume();
  REQUIRE(later.size() == 3);
  CHECK((later[0].at("exit") == 0 && later[0].at("answer") == "made"));
  CHECK(later[1] == first[1]);
  CHECK(later[2].at("session") != first[2].at("session"));
  CHECK(resume() == later);
  CHECK(stage.model.request_count() == 5);
  CHECK(stage.shell("ls ~ | grep -c made").out == "1\n");
}

TEST_CASE("a specialist gets its parent's grants, and one that only reads gets no command", "[grants]") {
  const std::string specialist = GENERATE("worker", "explorer");
  const Stage stage({calls("Task", json::dump({{"name", specialist}, {"prompt", "do it"}})),
                     runs("touch \"$HOME/made\""), insists("ok")});
  stage.exec({"--auto", "low", "--allow-run", "touch *", "task"});
  CHECK(stage.exists(stage.home / "made") == (specialist == "worker"));
  CHECK(stage.model.request_count() >= 3);
}

TEST_CASE("a rule that forbids ignores further arguments, and in a granted command also other operands",
          "[grants]") {
  const Stage stage({says("ok")});
  const auto run = [&](const std::string& command) {
    return stage.shell(
        "zero sandbox run --allow-run 'basename *' --deny-run 'basename -a sshd' --deny-run dirname -- sh -c "
        "'" +
        command + "'");
  };
  CHECK(run("basename -a nginx").out == "nginx\n");
  for (const char* command : {"basename -a sshd nginx", "basename -a nginx web sshd", "dirname a/b"})
    CHECK_THAT(run(command), Exits(126));
}

TEST_CASE("a specialist's commands count against the limits of its parent's", "[grants][limits]") {
  if (!can_make_hosts()) return;
  const std::string hog = "perl -e '$a .= q(x) x 1e6 for 1..70; $| = 1; print q(full); sleep 30'";
  const Scene scene({User::nobody, Kernel::complete},
                    {calls("exec_command", json::dump({{"cmd", hog}, {"yield_time_ms", 1000}})),
                     calls("Task", R"({"prompt": "more"})"), runs(hog), insists("ok")});
  scene.exec({"--max-memory", "120M"});
  CHECK_THAT(scene.model.all_sent(), Contains("over 120 MiB"));
}

TEST_CASE("a command is ended at each limit, with a cgroup and without, and an honest one is not",
          "[grants][limits]") {
  if (!can_make_hosts()) return;
  const Host host({User::nobody, GENERATE(Kernel::complete, Kernel::no_namespaces)});
  const Scratch with_cgroups;
  const std::vector<std::tuple<std::string, std::string, std::string, std::string>> rows{
      {"--max-memory", "\"maxMemory\": \"64M\"", "64M", "perl -e '$a .= q(x) x 1e6 for 1..200; sleep 30'"},
      {"--max-memory", "\"maxMemory\": \"64M\"", "64M", "head -c 300M /dev/zero >/dev/shm/file && sleep 30"},
      {"--max-processes", "\"maxProcesses\": 20", "20",
       "perl -e 'for (1..60) { $p = fork // exit 1; $p or last } sleep 30'"},
      {"--max-temp", "\"maxTemp\": \"8M\"", "8M",
       "mkdir -m 300 $TMPDIR/d; for i in $(seq 300); do head -c 1M /dev/zero >>$TMPDIR/d/file; sleep 0.01; "
       "done"},
      {"--max-temp", "\"maxTemp\": \"8M\"", "8M",
       "for i in $(seq 300); do head -c 1M /dev/zero >>$TMPDIR/file; sleep 0.01; done"},
      {"--max-temp", "\"maxTemp\": \"8M\"", "8M",
       "exec 3>$TMPDIR/file; rm $TMPDIR/file; for i in $(seq 300); do head -c 1M /dev/zero >&3; sleep 0.01; "
       "done"}};
  for (const auto& [flag, setting, limit, script] : rows) {
    host.write("/home/user/.config/zero/config.json", concat("{\"sandbox\": {", setting, "}}"));
    for (const Result& result :
         {host.confined(script, {}),
          with_cgroups.zero({"sandbox", "run", flag, limit, "--", "bash", "-c", script})}) {
      CHECK_THAT(result, !Exits(0));
      CHECK_THAT(result.err, Contains("a higher " + flag));
    }
    CHECK_THAT(host.confined("head -c 1M /dev/zero >$TMPDIR/file; seq 5 | xargs -P 5 -n 1 echo", {}),
               Exits(0));
  }
  CHECK_THAT(host.confined("fallocate -l 64M $TMPDIR/file", {}).err, Contains("a higher --max-temp"));
  CHECK(host.confined("cat /proc/self/oom_score_adj").out == "1000\n");
}

}  // namespace
}  // namespace zero::test
