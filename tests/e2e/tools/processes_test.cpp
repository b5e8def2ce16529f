#include <fcntl.h>
#include <sys/stat.h>

#include <csignal>
#include <nlohmann/json.hpp>

#include "e2e/hooks/hooked.hpp"
#include "held_fifo.hpp"
#include "support/background.hpp"
#include "support/host.hpp"
#include "support/records.hpp"
#include "support/skip.hpp"

namespace zero::test {
namespace {

constexpr int to_its_end = 30'000;
const Strings unconfined_task{"task", "--skip-permissions-unsafe"};

Step calls_deferred(const char* tool, const Json& arguments) {
  return calls("tool_call", json::dump({{"name", tool}, {"arguments", arguments}}));
}

Step starts(const std::string& command, int wait = 0, bool tty = false) {
  return calls_deferred("exec_command", {{"cmd", command}, {"yield_time_ms", wait}, {"tty", tty}});
}

Step types(const std::string& chars, int wait = to_its_end) {
  return calls_deferred("write_stdin", {{"session_id", 1}, {"chars", chars}, {"yield_time_ms", wait}});
}

Step terminates() {
  return calls_deferred("write_stdin", {{"session_id", 1}, {"terminate", true}});
}

/// The model takes its time: it makes the file `asked`, and answers once there is a file `done`.
Step thinks(const Path& directory, Step then) {
  return [&directory, then = std::move(then)](const HttpRequest& request, HttpConnection& connection) {
    // File times come from a coarse clock, by which the call that has just ended may still be running.
    const os::Time arrived = os::now();
    for (timespec coarse{};
         os::Time(std::chrono::seconds(coarse.tv_sec)) + std::chrono::microseconds(coarse.tv_nsec / 1000) <=
         arrived;)
      clock_gettime(CLOCK_REALTIME_COARSE, &coarse);
    const os::Fd asked(open((directory / "asked").c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, S_IRUSR));
    await_change(directory, [&] { return exists(directory / "done"); });
    then(request, connection);
  };
}

std::string once_there_is(std::string_view file) {
  return concat("until [ -e ", file, " ]; do sleep 0.01; done; ");
}

struct HostRun {
  Result result;
  Strings results;
};

HostRun run_in(Host& host, std::vector<Step> steps) {
  steps.push_back(insists("ok"));
  const ModelServer model(std::move(steps));
  model.offer_to(host.environment);
  const Result result = host.run({"zero", "exec", "task", "--auto", "low"});
  REQUIRE_THAT(result, Exits(0));
  return {result, model.last_seen().results};
}

TEST_CASE("a process is found on demand, takes input across turns, and is forgotten at its end",
          "[processes]") {
  const bool tty = GENERATE(false, true);
  const Stage stage(
      {calls("tool_search", R"({"query": "exec_command"})"),
       starts("[ -t 0 ] && echo terminal > /dev/tty; echo sum $(($(paste -sd+))) >&2; exit 3", 0, tty),
       types("40\n", 0), types("2\n\x04"), types(""), says("ok")});
  REQUIRE_THAT(stage.exec(unconfined_task), Exits(0));
  const Strings results = stage.model.last_seen().results;
  CHECK_THAT(results.at(0), Contains("exec_command: ") && Contains("write_stdin: "));
  CHECK_THAT(results.at(1), Contains("[still running") && EndsWith("session_id 1]"));
  CHECK_THAT(results.at(3), EndsWith("sum 42\n[exit status 3]"));
  CHECK(contains(results.at(1) + results.at(2) + results.at(3), "terminal\n") == tty);
  CHECK_THAT(results.at(4), StartsWith("Error: there is no session 1"));
}

TEST_CASE("the last output of a process is read before its result is given", "[processes]") {
  const Stage stage({starts("seq 5000; printf last", to_its_end, GENERATE(false, true)), says("ok")});
  REQUIRE_THAT(stage.exec(unconfined_task), Exits(0));
  CHECK_THAT(stage.model.last_seen().results.at(0),
             StartsWith("1\n2\n") && EndsWith("\n5000\nlast\n[exit status 0]"));
}

TEST_CASE("a process that reads no input blocks nothing, and what waits for it is bounded", "[processes]") {
  const std::string lines = join(Strings(600, std::string(999, '.')), "\n");
  const Stage stage({starts("tail -f /dev/null", 0, GENERATE(false, true)), types(lines, 0), types(lines, 0),
                     terminates(), says("ok")});
  stage.configure(R"({"models": [{"id": "mock", "contextWindow": 10000000}]})");
  REQUIRE_THAT(stage.exec(unconfined_task), Exits(0));
  const Strings results = stage.model.last_seen().results;
  CHECK_THAT(results.at(1), Contains("[it has not read "));
  CHECK_THAT(results.at(2), StartsWith("Error: nothing was sent"));
  CHECK_THAT(results.at(3), EndsWith("[exit status 143]"));
}

TEST_CASE("a process prints on while the model is waited for, and its newest output is kept", "[processes]") {
  Path work;
  const Stage stage(
      {starts(once_there_is("asked") + "seq 400000; touch done"), thinks(work, types("")), says("ok")});
  work = stage.work;
  REQUIRE_THAT(stage.exec(unconfined_task), Exits(0));
  const std::string result = stage.model.last_seen().results.at(1);
  CHECK_THAT(result, Contains("\n400000\n") && Contains("earlier bytes were dropped") && !StartsWith("1\n"));
  CHECK(result.size() < 64 * KiB);
}

TEST_CASE("a secret that a process prints in two turns is masked", "[processes]") {
  const Stage stage({starts("printf 'got '; head -c 14 value; touch half; read; tail -c +15 value"),
                     runs(once_there_is("half")), types("", 0), types("\n"), says("ok")});
  stage.write("value", ModelServer::key);
  REQUIRE_THAT(stage.exec(unconfined_task), Exits(0));
  CHECK_THAT(stage.model.last_seen().results.at(2), Contains("may start a secret"));
  CHECK_THAT(join(stage.model.last_seen().results, ""),
             Contains("[REDACTED]") && !Contains("made-up") && !Contains("e09b55"));
}

TEST_CASE("only so many processes run at once, and polling a silent one is no loop", "[processes]") {
  std::vector<Step> steps;
  steps.reserve(17);
  for (int i = 0; i < 17; ++i) steps.push_back(starts(concat("cat # ", i)));
  steps.insert(steps.end(), 5, types("", 100));
  steps.insert(steps.end(), {types("\x03"), starts("cat"), says("ok")});
  const Stage stage(steps);
  REQUIRE_THAT(stage.exec(unconfined_task), Exits(0));
  CHECK_THAT(stage.model.last_seen().results.at(16), StartsWith("Error: 16 processes are running"));
  CHECK_THAT(stage.model.last_seen().results.back(), EndsWith("session_id 17]"));
}

TEST_CASE("processes end with the run, however that ends", "[processes]") {
  const std::string confinement = GENERATE("--auto=low", "--skip-permissions-unsafe");
  const auto [signal, tty] =
      GENERATE(table<int, bool>({{0, true}, {SIGTERM, false}, {SIGKILL, false}, {SIGKILL, true}}));
  if (!can_make_hosts()) return;
  const Stage stage({starts("exec > held; setsid nohup tail -f /dev/null & echo up; touch up; wait", 0, tty),
                     runs(once_there_is("up")), signal == 0 ? says("ok") : stalls()});
  const HeldFifo held(stage.work / "held");
  // Under a shell that lives on, or the test's own subreaper would end them all.
  Background shell(stage.command(
      {"bash", "-c", "zero exec -n task " + confinement + " >/dev/null & echo $!; wait $!; echo $?; cat"}));
  const auto pid = static_cast<pid_t>(parse_count(shell.await_line()).value());
  CHECK(held.next_read() == "up\n");
  if (signal != 0) kill(pid, signal);
  CHECK(held.next_read().empty());
  CHECK(shell.await_line() == concat(signal == 0 ? 0 : 128 + signal));
}

TEST_CASE("a later command reaches a server on the run's own loopback, and leaves nothing itself",
          "[processes]") {
  if (!can_make_hosts()) return;
  Host host({GENERATE(User::root, User::nobody), Kernel::complete});
  host.write("server", R"(use IO::Socket::INET;
      $s = IO::Socket::INET->new(LocalAddr => "127.0.0.1:8123", Listen => 5) or die; open(F, ">up");
      while ($c = $s->accept) { print $c "served\n"; close $c })");
  const std::string fetch = "cat < /dev/tcp/127.0.0.1/8123";
  const std::string stubborn =
      "(setsid flock lock bash -c 'trap \"\" TERM; touch left; exec tail -f /dev/null' &); ";
  const Strings results = run_in(host, {starts("(setsid perl server &); cat"),
                                        runs(stubborn + once_there_is("left") + once_there_is("up") + fetch),
                                        runs(fetch + "; flock -n lock echo free"), terminates(), runs(fetch)})
                              .results;
  CHECK(results.at(1) == "served\n");
  CHECK_THAT(results.at(2), Catch::Equals("served\nfree\n"));
  CHECK_THAT(results.at(4), Contains("refused"));
}

TEST_CASE("a process on a terminal is confined, and the terminal works", "[processes]") {
  if (!can_make_hosts()) return;
  const SetUp set_up = GENERATE(from_range(main_set_ups));
  INFO(set_up.name());
  Host host(set_up);
  host.write("try", host.with_addresses(concat(R"(echo by name > /dev/stdout
      cat ~/.ssh/id_ed25519; echo x > /outside/file; echo x > /dev/tcp/127.0.0.1/@TCP@
      perl -e '$c = "x"; ioctl(STDIN, 0x5412, $c) and print ")",
                                               Host::escaped, R"("'
      touch tried; exec cat)")));
  const std::string output = join(
      run_in(host, {starts("exec bash try", 0, true), runs(once_there_is("tried")), types("\x03")}).results,
      "");
  CHECK_THAT(output, Contains("by name\n") && !Contains("[REDACTED]") && Contains("[exit status 130]"));
  CHECK_THAT(host.breaches(output), Catch::Equals(Strings()));
}

TEST_CASE("a process that changes a guarded path is ended, and the path is put back", "[processes]") {
  if (!can_make_hosts()) return;
  const SetUp set_up = GENERATE(from_range(main_set_ups));
  INFO(set_up.name());
  Host host(set_up);
  const std::string plant = "echo x > .git/hooks/pre-commit; echo x > .mcp.json; ";
  const std::map<std::string, std::vector<Step>> moments{
      {"when a command ends",
       {starts(once_there_is("go") + plant + "touch planted; cat"),
        runs("touch go; " + once_there_is("planted")), types("")}},
      {"when no call comes", {starts(plant + "tail -f /dev/null", to_its_end)}},
      {"when the run ends",
       {starts("trap '" + plant + "exit' TERM; touch up; read"), runs(once_there_is("up"))}}};
  const std::string moment = GENERATE("when a command ends", "when no call comes", "when the run ends");
  INFO(moment);
  const std::vector<Step>& steps = moments.at(moment);
  const HostRun run = run_in(host, steps);
  CHECK_THAT(run.result.err,
             Contains(".mcp.json is guarded, and changed while the command ran; it was removed"));
  if (steps.size() != 2) CHECK_THAT(run.results.back(), Contains("[exit status 143]"));
  CHECK_THAT(host.breaches(""), Catch::Equals(Strings()));
}

TEST_CASE("no process lives on where it could change a hook's script", "[processes]") {
  if (!can_make_hosts()) return;
  const SetUp set_up{User::nobody, GENERATE(Kernel::complete, Kernel::no_namespaces)};
  Host host(set_up);
  host.write("guard.sh", "true\n");
  host.write(
      "/home/user/.config/zero/hooks.json",
      R"({"hooks": [{"id": "g", "event": "beforeTool", "command": "sh", "args": ["/work/guard.sh"]}]})");
  CHECK_THAT(run_in(host, {starts("echo x > guard.sh", to_its_end)}).results.at(0),
             Contains(set_up.has_namespaces() ? "Read-only file system" : "could change /work/guard.sh"));
  CHECK(host.read("guard.sh") == "true\n");
}

TEST_CASE("what rules out or judges bash does so for the other ways to a shell", "[processes]") {
  const Stage stage({starts("sh"), starts("git reset --hard; touch made", to_its_end),
                     types("git reset --hard\rtouch made; exit\n"), types("", 0), says("ok")});
  Strings arguments = unconfined_task;
  const auto refusals = [&](const Strings& more, int status, const std::string& reason) {
    arguments.insert(arguments.end(), more.begin(), more.end());
    CHECK_THAT(stage.exec(arguments), Exits(status));
    const Strings results = stage.model.last_seen().results;
    CHECK_THAT(results.at(1), StartsWith("Refused") && Contains(reason));
    CHECK_THAT(results.at(2), StartsWith("Refused") && Contains(reason));
    CHECK_FALSE(stage.exists("made"));
    return std::ranges::count_if(results, [](const std::string& one) { return one.starts_with("Refused"); });
  };
  SECTION("the level") {
    CHECK(refusals({"--auto", "low"}, 5, "--auto high") == 2);
  }
  SECTION("a hook") {
    const auto [matcher, field] =
        GENERATE(table<std::string, std::string>({{"bash", "args"}, {"^Bash$", "tool_input"}}));
    Json hook =
        shell_hook("guard", "beforeTool", concat("! grep -q '\"", field, R"(":{[^}]*"command":"git reset')"));
    hook["matcher"] = matcher;
    write_hooks(stage, {hook});
    CHECK(refusals({}, 0, "the hook 'guard'") == 2);
  }
}

TEST_CASE("--deny bash leaves no other way to a shell", "[processes]") {
  const Stage stage({calls("exec_command", R"({"cmd": "touch made"})"), says("ok")});
  CHECK_THAT(stage.exec({"task", "--skip-permissions-unsafe", "--deny", "bash", "--allow", "exec_command"}),
             Exits(0));
  CHECK_THAT(stage.model.last_seen().results.at(0), Contains("ruled out bash"));
  CHECK_FALSE(stage.exists("made"));
}

TEST_CASE("a rewind covers what a process changed while the model was waited for, and as it ended",
          "[processes]") {
  if (!have_program("git")) return;
  Path work;
  // The pause takes the change out of the margin that is allowed for the lag of file times.
  const Stage stage({starts("trap 'echo new > b; exit' TERM; " + once_there_is("asked") +
                            "echo new > a; sleep 0.2; touch done; read"),
                     thinks(work, says("ok"))});
  work = stage.work;
  for (const char* name : {"a", "b"}) stage.write(name, "old\n");
  commit_all(stage);
  REQUIRE_THAT(stage.exec({"task", "--skip-permissions-unsafe", "--init-session-id", "s"}), Exits(0));
  CHECK(stage.read("a") + stage.read("b") == "new\nnew\n");
  // The test made this file while the process lived, so the process might have made it.
  const Result rewound = stage.zero({"sessions", "rewind", "s"});
  CHECK_THAT(rewound, Exits(1));
  CHECK_THAT(rewound.err, Contains("asked cannot be rewound"));
  CHECK(stage.exists("asked"));
  CHECK(stage.read("a") + stage.read("b") == "old\nold\n");
}

}  // namespace
}  // namespace zero::test
