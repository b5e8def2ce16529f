#include <csignal>
#include <nlohmann/json.hpp>

#include "e2e/service/managed_host.hpp"
#include "support/check.hpp"
#include "support/host.hpp"
#include "support/paths.hpp"

namespace zero::test {
namespace {

TEST_CASE("an install runs both services, is idempotent, and can be undone", "[service]") {
  ManagedHost host;
  CHECK_THAT(host.install({"--verify"}), Exits(1));
  const Result dry = host.install({"--dry-run"});
  CHECK_THAT(dry.out,
             Contains("would: systemctl --user start zero-gateway.service") && Contains("+ Restart=always"));
  CHECK((host.take_orders().empty() && !host.exists(host.units)));

  const Result first = host.install();
  REQUIRE_THAT(first, Exits(0));
  CHECK_THAT(first.out, Contains("the scheduler is running") && Contains("the bridge is connected"));
  CHECK_THAT(first.err, Contains("not given this shell's OPENAI_API_KEY"));
  CHECK(host.take_orders() == Strings{"daemon-reload", "enable zero-cron.service", "start zero-cron.service",
                                      "daemon-reload", "enable zero-gateway.service",
                                      "start zero-gateway.service", "enable-linger"});
  CHECK_THAT(host.install(), Exits(0));
  CHECK_THAT(host.install({"--verify"}), Exits(0));
  CHECK(host.take_orders().empty());

  host.environment.set("REMOTE_TASK_TIER", "team");
  host.quirk(R"([[ $1 != start ]] || { echo 'Job failed' >&2; exit 1; })");
  const Result stuck = host.install();
  CHECK_THAT(stuck, Exits(1));
  CHECK_THAT(stuck.err, Contains("zero-cron.service was stopped and is not running; start it with: systemctl "
                                 "--user start zero-cron.service"));
  CHECK(json::parse(host.install({"--verify", "--json"}).out)["checks"][1]["result"] == "fail");
  host.quirk("");
  CHECK_THAT(host.install(), Exits(0));
  CHECK_THAT(host.read(host.units / "zero-gateway.service"),
             Contains("Environment=\"REMOTE_TASK_TIER=team\"\n"));

  CHECK_THAT(host.install({"--uninstall"}), Exits(0));
  CHECK((std::filesystem::is_empty(host.units) && host.exists(host.token_file)));
  CHECK_THAT(host.zero({"gateway", "status"}), Exits(10));
  CHECK(host.install({"--uninstall"}).out == "nothing to remove\n");
}

TEST_CASE("--daemon keeps the daemon running, and later installs keep it", "[service][daemon]") {
  ManagedHost host;
  CHECK_THAT(host.install({"--daemon"}).out, Contains("the daemon is running") && Contains("retention"));
  CHECK_THAT(host.zero({"daemon", "status"}).out, StartsWith("The daemon is running"));
  CHECK_THAT(host.install({"--verify"}).out, Contains("zero-daemon.service"));
  host.take_orders();
  CHECK_THAT(host.install(), Exits(0));
  CHECK(host.take_orders().empty());
  CHECK_THAT(host.install({"--uninstall"}), Exits(0));
  CHECK(host.zero({"daemon", "status"}).out == "The daemon is not running.\n");
}

TEST_CASE("an install after an upgrade lets a running job finish, and its units outlive an OOM kill",
          "[service]") {
  ManagedHost host;
  REQUIRE_THAT(host.install(), Exits(0));
  for (const char* name : {"zero-cron.service", "zero-gateway.service"})
    CHECK_THAT(host.read(host.units / name), Contains("\nOOMPolicy=continue\n"));
  REQUIRE_THAT(host.run({"mkfifo", "gate"}), Exits(0));
  REQUIRE_THAT(host.zero({"cron", "add", "@yearly", "--name", "slow", "--run-now", "-p", "task", "--if",
                          "touch began; cat gate"}),
               Exits(0));
  await_change(host.work, [&] { return host.exists("began"); });
  host.write(host.units / "zero-cron.service",
             host.read(source_directory() / "tests/samples/services-1/zero-cron.service"));
  host.take_orders();

  const Result impatient = host.install({"--timeout=100ms"});
  CHECK_THAT(impatient, Exits(75));
  CHECK_THAT(impatient.err, Contains("job slow is still running"));
  Background install(host.command({"zero", "hatch-install"}));
  install.await_line("waiting for job slow");
  CHECK(host.take_orders().empty());
  REQUIRE_THAT(host.shell("echo news >gate"), Exits(0));
  CHECK_THAT(install.await_end(), Exits(0));
  CHECK(host.take_orders().at(0) == "stop zero-cron.service");
  CHECK(json::parse(host.zero({"cron", "runs", "slow", "--json"}).out)["runs"][0]["status"] == "ok");
}

TEST_CASE("an install exits 0 only when it has seen the services at work, or was told not to start them",
          "[service]") {
  ManagedHost host;
  SECTION("systemd says that all is well, and nothing runs") {
    host.quirk(
        R"([[ $1 != show ]] || printf '%s\n' ActiveState=active MainPID=4194304 UnitFileState=enabled FragmentPath=; exit)");
    CHECK_THAT(host.install({"--timeout=1s"}), Exits(1));
  }
  SECTION("the gateway refuses the token") {
    host.gateway.accept_only("another");
    const Result result = host.install();
    CHECK_THAT(result, Exits(1));
    CHECK_THAT(result.err, Contains("refused the token"));
  }
  SECTION("the token is only in this shell, and the service decides for itself") {
    std::filesystem::remove(host.token_file);
    host.environment.set("REMOTE_TASK_TOKEN", host.gateway.token());
    host.environment.set("REMOTE_TASK_URL", "https://me:made-up-pw-1@gateway.invalid");
    host.environment.set("https_proxy", "http://me:made-up-pw-2@proxy.invalid");
    host.quirk(R"([[ $1 != show-environment ]] || touch asked)");
    const Result result = host.install();
    CHECK_THAT(result, Exits(1));
    CHECK_THAT(result.err, Contains("there is no gateway token"));
    CHECK_THAT(result.out + result.err + host.read(host.units / "zero-gateway.service"),
               !Contains("made-up"));
    CHECK(!host.exists(host.root / "manager/asked"));
  }
  SECTION("a bridge that was started by hand is stopped") {
    Background& stray = host.start();
    host.await_status(0);
    CHECK_THAT(host.install(), Exits(0));
    CHECK_THAT(stray.await_end(), Exits(0));
  }
  SECTION("--no-start, with no token, and linger refused") {
    std::filesystem::remove(host.token_file);
    host.write(host.root / "manager/no-linger", "");
    const Result result = host.install({"--no-start"});
    CHECK_THAT(result, Exits(0));
    CHECK_THAT(result.err, Contains("will stop when you log out"));
    CHECK(host.take_orders() == Strings{"daemon-reload", "enable zero-cron.service"});
  }
}

TEST_CASE("when the manager's state is unknown, nothing is changed and the reason is printed", "[service]") {
  const std::string rest = " UnitFileState=enabled FragmentPath=";
  const std::pair<std::string, std::string> answers[]{
      {"exec sleep 600", "timed out"},
      {"echo 'Failed to connect to bus' >&2; exit 1", "Failed to connect to bus"},
      {"lines ActiveState=active MainPID=7" + rest + "; exit 1", "exited 1"},
      {"lines", "gave no ActiveState"},
      {"lines ActiveState=sleepy MainPID=7" + rest, "doesn't document"},
      {"lines ActiveState=Active MainPID=7" + rest, "doesn't document"},
      {"lines ActiveState=active" + rest, "gave no MainPID"},
      {"lines ActiveState=active ActiveState=active MainPID=7" + rest, "ActiveState twice"},
      {"lines ActiveState=active MainPID=7 MainPID=8" + rest, "MainPID twice"},
      {"lines ActiveState=active MainPID=²" + rest, "no process id"},
      {"lines ActiveState=active MainPID=-1" + rest, "no process id"},
      {"lines ActiveState=active MainPID=" + rest, "no process id"},
      {"lines ActiveState=active MainPID=4194305" + rest, "no process id"},
      {"lines ActiveState=active MainPID=" + std::string(5000, '1') + rest, "no process id"}};
  ManagedHost host;
  const std::string old_unit = host.read(source_directory() / "tests/samples/services-1/zero-cron.service");
  host.write(host.units / "zero-cron.service", old_unit);
  host.start();
  host.await_status(0);
  for (const auto& [answer, reason] : answers) {
    // Only the second unit is unknown, so the first must not have been touched either.
    host.quirk(concat(R"(lines() { printf '%s\n' "$@"; }; if [[ $unit == zero-gateway.service ]]; then )",
                      answer, "; exit; fi"));
    for (const char* flag : {"--force", "--no-service", "--uninstall"}) {
      INFO(answer.substr(0, 80) << " " << flag);
      const Result result = host.install({flag, reason == "timed out" ? "--timeout=0.5s" : "--timeout=1m"});
      CHECK_THAT(result, Exits(3));
      CHECK_THAT(result.err, Contains("unknown") && Contains(reason));
    }
  }
  CHECK(host.take_orders().empty());
  CHECK(host.read(host.units / "zero-cron.service") == old_unit);
  CHECK(!host.exists(host.units / "zero-gateway.service"));
  CHECK_THAT(host.zero({"gateway", "status"}), Exits(0));

  host.quirk("");
  CHECK_THAT(host.install({"--no-start"}), Exits(0));  // an earlier version's unit is still ours
}

TEST_CASE("a unit that isn't ours is kept, unless --force", "[service]") {
  ManagedHost host;
  const std::string theirs = "[Service]\nExecStart=/bin/true\n";
  host.write(host.units / "zero-gateway.service", theirs);
  for (const char* flag : {"--no-start", "--uninstall"}) {
    const Result result = host.install({flag});
    CHECK_THAT(result, Exits(1));
    CHECK_THAT(result.err, Contains("kept zero-gateway.service"));
    CHECK(host.read(host.units / "zero-gateway.service") == theirs);
    CHECK_THAT(join(host.take_orders(), " "), !Contains("gateway"));
  }
  CHECK_THAT(host.install({"--no-start", "--force"}).out, Contains("- ExecStart=/bin/true\n"));
  CHECK_THAT(host.read(host.units / "zero-gateway.service"), Contains("gateway run"));
}

TEST_CASE("--no-service beside an installed unit starts no second copy", "[service]") {
  ManagedHost host;
  REQUIRE_THAT(host.install({"--no-start"}), Exits(0));
  host.take_orders();
  const Result idle = host.install({"--no-service"});
  CHECK_THAT(idle, Exits(1));
  CHECK_THAT(idle.err, Contains("systemctl --user restart zero-gateway.service"));
  CHECK(host.take_orders().empty());
  REQUIRE_THAT(host.install(), Exits(0));
  host.take_orders();
  CHECK_THAT(host.install({"--no-service"}), Exits(0));
  CHECK(host.take_orders().empty());
}

/// What cron would hand to the shell for the line that holds `part`.
os::Program cron_command(const ManagedHost& host, std::string_view part) {
  for (const std::string& line : split(host.read(host.crontab), "\n")) {
    if (!contains(line, part)) continue;
    REQUIRE(occurrences(line, "%") == occurrences(line, "\\%"));
    return {{"/bin/sh", "-c", replace_all(line.substr(10), "\\%", "%")}};
  }
  FAIL("no line has " << part);
  return {};
}

TEST_CASE("without systemd, a block in the crontab ticks the scheduler and keeps the bridge alive",
          "[service]") {
  ManagedHost host;
  host.remove_systemd();
  host.environment.set("XDG_DATA_HOME", host.root / "it's 100% $my data");
  const std::string before = "MAILTO=me\r\n\n# 50% mine\n@daily true\n";
  host.write(host.crontab,
             before + host.read(source_directory() / "tests/samples/services-1/crontab") + "@hourly true");
  const Result no_daemon = host.install({"--timeout=0.5s"});
  CHECK_THAT(no_daemon, Exits(1));
  CHECK_THAT(no_daemon.err, Contains("is a cron daemon running?"));
  CHECK_THAT(host.read(host.crontab), StartsWith(before + "# BEGIN") &&
                                          EndsWith("# END zero hatch-install\n@hourly true\n") &&
                                          !Contains("made-up"));
  CHECK(host.take_orders() == Strings{"crontab"});

  Background waiting(host.command({"zero", "hatch-install"}));
  waiting.await_line("waiting for cron");
  CHECK_THAT(run_to_end(cron_command(host, "cron run --once")), Exits(0));
  Background bridge(cron_command(host, "gateway run"));
  CHECK_THAT(waiting.await_end(), Exits(0));
  const Result next_minute = run_to_end(cron_command(host, "gateway run"));
  CHECK((next_minute.status == 0 && next_minute.err.empty()));
  CHECK_THAT(host.install({"--verify"}), Exits(0));
  CHECK(host.take_orders().empty());

  CHECK_THAT(host.install({"--uninstall"}), Exits(0));
  CHECK_THAT(bridge.await_end(), Exits(0));
  CHECK(host.read(host.crontab) == before + "@hourly true\n");
}

TEST_CASE("a crontab that can't be read, or whose marks don't pair up, is left alone", "[service]") {
  ManagedHost host;
  host.write(host.crontab, "# BEGIN zero hatch-install\n@daily mine\n");
  CHECK_THAT(host.install({"--no-service"}), Exits(3));
  host.write(host.crontab, "@daily mine\n");
  host.write(host.root / "manager/crontab-fails", "");
  CHECK_THAT(host.install({"--no-service"}), Exits(3));
  CHECK(host.take_orders().empty());
}

TEST_CASE("units take over from the crontab's block, and quote what they are given", "[service]") {
  ManagedHost host;
  REQUIRE_THAT(host.install({"--no-service", "--no-start"}), Exits(0));
  host.environment.set("REMOTE_TASK_TOKEN_FILE", "a\nExecStartPre=/bin/false");
  CHECK_THAT(host.install({"--no-start"}), Exits(3));
  CHECK(!host.exists(host.units));
  host.environment.set("REMOTE_TASK_TOKEN_FILE", R"(a "b" 5%\)");
  REQUIRE_THAT(host.install({"--no-start"}), Exits(0));
  CHECK_THAT(host.read(host.units / "zero-cron.service"),
             Contains(concat("TOKEN_FILE=", host.work, R"(/a \"b\" 5%%\\")")));
  CHECK(host.read(host.crontab).empty());
}

TEST_CASE("system units run as the user who is named, and flags that would do nothing are refused",
          "[service]") {
  ManagedHost host;
  const Result system = host.install({"--system", "--user", "nobody", "--dry-run"});
  CHECK_THAT(system.out, Contains("would: write /etc/systemd/system/zero-cron.service") &&
                             Contains("+ User=nobody\n") && Contains("+ WantedBy=multi-user.target") &&
                             Contains("no bridge") && !Contains("linger"));
  for (const Strings& flags : {Strings{"--user=nobody"},
                               {"--system", "--user=no such"},
                               {"--system", "--user=no-such"},
                               {"--json"},
                               {"--verify", "--force"},
                               {"--system", "--no-service"},
                               {"--mxid=a"}}) {
    CHECK_THAT(host.install(flags), Exits(2));
  }
  CHECK(host.take_orders().empty());
}

std::map<std::string, Json> diagnosis(const Scratch& host, int status, const char* flag = "-C.") {
  const Result result = host.zero({"doctor", "--json", flag});
  CHECK_THAT(result, Exits(status));
  CHECK_THAT(result.out, !Contains("made-up"));
  std::map<std::string, Json> checks;
  const Json report = json::parse(result.out);
  for (const Json& check : report["checks"]) {
    CHECK((check["result"] != "fail" || check["fix"].is_string()));
    checks[check["name"]] = check;
  }
  return checks;
}

TEST_CASE("doctor passes a sound host, and names each fault with its fix", "[service]") {
  ManagedHost host;
  REQUIRE_THAT(host.zero({"cron", "add", "@daily", "--prompt", "hi"}), Exits(0));
  CHECK(diagnosis(host, 1)["jobs"]["fix"] == "zero hatch-install");
  REQUIRE_THAT(host.install(), Exits(0));
  auto checks = diagnosis(host, 0, "--live");
  for (const char* name : {"config", "provider", "tls", "hooks", "jobs", "scheduler", "bridge"})
    CHECK(checks[name]["result"] == "pass");
  CHECK_THAT(checks["credential gateway"]["detail"], Contains("accepted"));
  CHECK(checks.contains("sandbox"));

  host.environment.set("SSL_CERT_FILE", "/no/such/file");
  host.environment.set("OPENAI_API_KEY_FILE", "/no/such/file");
  host.environment.set("XDG_DATA_HOME", host.token_file);
  host.write(host.home / ".config/zero/hooks.json", "{");
  checks = diagnosis(host, 1);
  for (const char* name : {"tls", "credential openai", "store", "hooks"})
    CHECK(checks[name]["result"] == "fail");
  host.configure("{\n\"maxTurns\": }");
  CHECK_THAT(host.zero({"doctor"}).out,
             StartsWith("FAIL  config") && Contains("line 2") && Contains("fix: "));
}

TEST_CASE("doctor checks the system's units for a user who has no manager", "[service]") {
  if (!can_make_hosts()) return;
  Host host({User::nobody, Kernel::complete});
  host.install("/outside/bin/systemctl",
               "[[ $* != *--user* ]] || { echo 'Failed to connect to bus' >&2; exit 1; }\n"
               "printf '%s\\n' ActiveState=inactive MainPID=0 UnitFileState=disabled FragmentPath=");
  host.environment.set("PATH", concat("/outside/bin:", host.environment.get("PATH")));
  CHECK_THAT(host.shell("zero doctor").out, Contains("Failed to connect to bus"));
  host.write("/etc/systemd/system/zero-cron.service", "[Service]\nUser=nobody\n");
  CHECK_THAT(host.shell("zero doctor").out,
             Contains("enable zero-cron.service") && !Contains("Failed to connect to bus"));
}

}  // namespace
}  // namespace zero::test
