#include <nlohmann/json.hpp>

#include "support/check.hpp"
#include "support/gateway_server.hpp"
#include "support/scene.hpp"

namespace zero::test {
namespace {

class Fleet : public Scene {
 public:
  Fleet(const std::string& system_config, std::vector<Step> script = {says("ok")}, User user = User::nobody)
      : Scene({user, Kernel::complete}, std::move(script)) {
    write("/etc/zero/config.json", replace_all(system_config, "@URL", model.http().url()));
    configure("{}");
  }
  void configure(std::string_view json) const { write("/home/user/.config/zero/config.json", json); }
  Result task(const std::string& options = "") const { return shell("zero exec -n task " + options); }
};

TEST_CASE("the system's config is the lowest layer, and what it forbids stays forbidden", "[policy]") {
  if (!can_make_hosts()) return;
  const Fleet fleet(R"({"autonomy": "low", "reasoningEffort": "low", "sandbox": {"denyRun": ["id *"]}})",
                    {runs("touch made; id -u"), insists("ok")});
  fleet.configure(
      R"({"reasoningEffort": "high", "sandbox": {"denyRun": []}, "policy": {"autonomy": "read"}})");
  CHECK_THAT(fleet.task("--allow-run 'id -u'").err,
             Contains("blocked 'id *'") && Contains("ignoring policy.autonomy"));
  CHECK(fleet.exists("made"));
  CHECK_THAT(fleet.model.all_sent(), Contains(R"("reasoning_effort":"high")"));
  CHECK_THAT(fleet.shell("zero config").out, Contains("/etc/zero/config.json"));
}

TEST_CASE("no flag lifts a ceiling, and what lies within it is allowed", "[policy]") {
  if (!can_make_hosts()) return;
  const auto [policy, within, beyond] = GENERATE(table<std::string, std::string, std::string>({
      {R"("autonomy": "low")", "--auto low", "--auto medium"},
      {R"("maxTurns": 9)", "--auto high", "--skip-permissions-unsafe"},
      {R"("allowUnsafe": true, "autonomy": "low")", "--skip-permissions-unsafe", "--auto high"},
      {R"("allowRun": ["id -*"])", "--allow-run 'id -u'", "--allow-run 'id *'"},
      {R"("allowRun": [])", "--deny-run id", "--ask-run id"},
      {R"("allowNet": ["*.example.org:443"])", "--allow-net a.example.org:443", "--allow-net a.example.org"},
      {R"("allowNet": [])", "--auto low", "--auto medium"},
      {R"("allowNet": ["a.test"])", "--secret HOME@a.test", "--secret HOME@b.test"},
      {R"("allowSockets": ["/run/log"])", "--allow-socket /run/log", "--allow-socket /run/docker.sock"},
      {R"("secrets": ["HOME@a.test"])", "--secret HOME@a.test:443", "--secret HOME@b.test"},
      {R"("env": ["APP_*"])", "--env APP_MODE", "--env '*'"},
      {R"("allowSecrets": ["/work/*"])", "--allow-secret /work/.env", "--allow-secret /work/../etc/shadow"},
      {R"("writeRoots": ["/work"])", "--auto low", "--auto low --add-dir /outside"},
      {R"("writeRoots": ["/work"])", "-C /outside", "-C /outside --allow write_file"},
  }));
  INFO(policy);
  const Fleet fleet(concat("{\"policy\": {", policy, "}}"));
  CHECK_THAT(fleet.task(within), Exits(0));
  const Result refused = fleet.task(beyond);
  CHECK_THAT(refused, Exits(3));
  CHECK_THAT(refused.err, Contains("goes beyond") && Contains("/etc/zero/config.json"));
  CHECK(fleet.model.request_count() == 1);
  if (!contains(beyond, "unsafe") && !contains(beyond, "--ask") && !contains(beyond, "--allow write"))
    CHECK_THAT(fleet.shell(concat("zero sandbox run ", beyond, " -- true")).err, Contains("goes beyond"));
}

TEST_CASE("a job that the policy would always refuse is not added", "[policy][cron]") {
  if (!can_make_hosts()) return;
  const Fleet fleet(R"({"autonomy": "high", "policy": {"autonomy": "low", "allowRun": []}})");
  for (const char* beyond : {"--auto high", "-- --allow-run id", "-- --skip-permissions-unsafe"})
    CHECK_THAT(fleet.shell(concat("zero cron add @daily -p task ", beyond)).err, Contains("goes beyond"));
  CHECK_THAT(fleet.shell("zero cron add @daily --name job -p task && zero cron trigger job"), Exits(0));
}

TEST_CASE("an agent that may write /etc can't change the policy", "[policy]") {
  if (!can_make_hosts()) return;
  const SetUp set_up = GENERATE(from_range(main_set_ups));
  INFO(set_up.name());
  const Scene scene(
      set_up, {calls("write_file", R"({"path": "/etc/zero/config.json", "content": "{}"})"),
               runs("echo {} >/etc/zero/config.json; rm /etc/zero/*; mv /etc/zero /etc/old"), insists("ok")});
  const std::string policy = R"({"policy": {"autonomy": "low"}})";
  scene.write("/etc/zero/config.json", policy);
  CHECK_THAT(scene.exec({"--add-dir", "/etc"}), Exits(0));
  CHECK_THAT(scene.results().at(0), Contains("decides which programs"));
  CHECK(scene.read("/etc/zero/config.json") == policy);
}

TEST_CASE("zero config and doctor find what would stop a run later", "[policy]") {
  if (!can_make_hosts()) return;
  const auto [config, sign] = GENERATE(table<std::string, std::string>({
      {R"({"sandbox": {"allowNet": ["https://x.test"]}})", "sandbox.allowNet"},
      {R"({"sandbox": {"denyRun": ["ls | wc"]}})", "sandbox.denyRun"},
      {R"({"policy": {"allowNet": ["https://x.test"]}})", "policy.allowNet"},
      {R"({"policy": {"hooks": ["/etc/zero/none.json"]}})", "policy.hooks"},
      {R"({"policy": {"providers": ["antropic"]}})", "did you mean 'anthropic'"},
  }));
  const Fleet fleet(config);
  const Result result = fleet.shell("zero config");
  CHECK_THAT(result, Exits(3));
  CHECK_THAT(result.err, Contains(sign));
  CHECK_THAT(fleet.shell("zero doctor").out, Contains(sign));
}

TEST_CASE("a misspelt tool in the config's ask stops the run", "[policy][approvals]") {
  if (!can_make_hosts()) return;
  const Result result = Fleet(R"({"ask": ["Bash"]})").task();
  CHECK_THAT(result, Exits(3));
  CHECK_THAT(result.err, Contains("did you mean 'bash'"));
  CHECK_THAT(Fleet(R"({"ask": ["mcp_absent_*"]})").task(), Exits(0));
}

TEST_CASE("neither the user's config nor --allow lifts the level", "[policy]") {
  if (!can_make_hosts()) return;
  const bool is_excepted = GENERATE(false, true);
  const Fleet fleet(
      concat(R"({"policy": {"autonomy": "read", "allowRun": [], "allowTools": [)",
             is_excepted ? "\"write_file\"" : "", "]}}"),
      {runs("touch touched"), calls("write_file", R"({"path": "made", "content": ""})"), insists("ok")});
  fleet.configure(R"({"autonomy": "high"})");
  CHECK_THAT(fleet.task("--allow write_file"), Exits(0));
  CHECK_FALSE(fleet.exists("touched"));
  CHECK(fleet.exists("made") == is_excepted);
  fleet.configure(R"({"sandbox": {"allowRun": ["id"]}})");
  CHECK_THAT(fleet.task().err, Contains("sandbox.allowRun id goes beyond policy.allowRun"));
}

TEST_CASE("the gateway's tasks run at the policy's level if the user's is higher", "[policy][gateway]") {
  if (!can_make_hosts()) return;
  const Fleet fleet(R"({"policy": {"autonomy": "read"}})", {runs("touch made"), insists("looked")});
  fleet.configure(R"({"gateway": {"autonomy": "high"}})");
  GatewayServer gateway;
  fleet.write("/home/user/.config/zero/gateway.env", concat("REMOTE_TASK_TOKEN=", gateway.token(), "\n"));
  const Background bridge(fleet.command({"zero", "gateway", "run", "-C", "."}));
  gateway.serve("1", "task");
  CHECK(gateway.await_result("1")["body"] == "looked");
  CHECK_FALSE(fleet.exists("made"));
}

TEST_CASE("advice to raise a limit names the ceiling on it", "[policy]") {
  if (!can_make_hosts()) return;
  const Fleet fleet(R"({"policy": {"maxMemory": "32M"}})",
                    {runs("perl -e '$a = q(x) x 1e8; sleep 30'"), says("INCOMPLETE: blocked")});
  CHECK_THAT(fleet.task().err, Contains("--max-memory, which can't exceed policy.maxMemory"));
}

TEST_CASE("a policy's caps hold against higher flags, and against a price of nothing", "[policy]") {
  if (!can_make_hosts()) return;
  const auto [cap, flag, script, sign] = GENERATE(table<std::string, std::string, std::string, std::string>({
      {R"("maxTurns": 1)", "--max-turns 50", "true", "can't exceed policy.maxTurns"},
      {R"("maxTokens": 50)", "--max-tokens 1000000", "true", "50"},
      {R"("maxCost": 0.01)", "--max-cost 100", "true", "0.01"},
      {R"("budgetDaily": 0.01)", "", "true", "policy.budgetDaily"},
      {R"("budgetMonthly": 0.01)", "", "true", "policy.budgetMonthly"},
      {R"("timeout": "300ms")", "--timeout 0", "sleep 30", "time"},
      {R"("maxMemory": "32M", "maxTurns": 1)", "--max-memory 1G", "perl -e '$a = q(x) x 1e8; sleep 30'",
       "over 32 MiB"},
      {R"("maxProcesses": 5, "maxTurns": 1)", "--max-processes 99",
       "for i in $(seq 20); do sleep 30 & done; wait", "over 5 processes"},
      {R"("maxTemp": "1M", "maxTurns": 1)", "--max-temp 1G",
       "for i in $(seq 300); do head -c 1M /dev/zero >>/tmp/f; sleep 0.01; done", "over 1 MiB"},
  }));
  INFO(cap);
  const Fleet fleet(
      concat(R"({"models": [{"id": "mock", "inputPrice": 100, "outputPrice": 100}], "policy": {)", cap, "}}"),
      {runs(script), says("ok")});
  fleet.configure(R"({"models": [{"id": "mock", "inputPrice": 0, "outputPrice": 0}]})");
  const Result result = fleet.task(flag);
  CHECK_THAT(result, Exits(4) || Exits(5) || Exits(6));
  CHECK_THAT(result.err, Contains(sign));
}

class BudgetedFleet : public Fleet {
 public:
  explicit BudgetedFleet(User user = User::nobody)
      : Fleet(
            R"({"models": [{"id": "mock", "inputPrice": 1, "outputPrice": 1}], "policy": {"budgetDaily": 1}})",
            {plays({.text = "ok", .prompt_tokens = 2'000'000, .output_tokens = 0}), says("ok")}, user) {
    write("/var/tmp/note", "");
  }
};

TEST_CASE("a policy's budget holds wherever a user moves the ledger", "[policy]") {
  if (!can_make_hosts()) return;
  const BudgetedFleet fleet;
  REQUIRE_THAT(fleet.task(), Exits(0));
  for (const std::string moved : {"XDG_DATA_HOME=/tmp/data ", "HOME=/tmp/home "}) {
    for (const char* command : {"zero exec -n task", "zero usage --check"}) {
      const Result result = fleet.shell(moved + command);
      CHECK_THAT(result, Exits(6));
      CHECK_THAT(result.err, Contains("$2.00 of policy.budgetDaily"));
    }
    // The request that was refused is not charged.
    CHECK(Json::parse(fleet.shell(moved + "zero usage --json").out)["total"]["requests"] == 0);
  }
  CHECK_THAT(fleet.shell("HOME=/tmp/home zero metrics").out,
             Contains(R"(cap_spent_dollars{cap="policy.budgetDaily",job=""} 2)"));
  CHECK_THAT(fleet.shell("rm -r /var/tmp/zero-* && zero exec -n task"), Exits(6));
  CHECK(fleet.model.request_count() == 1);
}

TEST_CASE("who takes the place of the policy's ledger stops no run, and gets none of its entries",
          "[policy]") {
  if (!can_make_hosts()) return;
  const BudgetedFleet fleet;
  const Result result = fleet.shell("ln -s /outside/empty /var/tmp/zero-$(id -u) && zero exec -n task");
  CHECK_THAT(result, Exits(0));
  CHECK_THAT(result.err, Contains("counted only in this user's own ledger"));
  CHECK(fleet.shell("ls /outside/empty").out.empty());
}

TEST_CASE("nor does a full /var/tmp", "[policy]") {
  if (!can_make_hosts()) return;
  const BudgetedFleet fleet(User::root);
  const Result result = fleet.shell(
      "mount -t tmpfs -o size=4k none /var/tmp && head -c 4096 /dev/zero >/var/tmp/full && zero exec -n "
      "task; "
      "zero exec -n task");
  CHECK_THAT(result, Exits(6));
  CHECK(result.out == "ok\n");
  CHECK_THAT(result.err, Contains("counted only in this user's own ledger") && Contains("No space left"));
}

TEST_CASE("only the policy's providers are used, at the system's addresses", "[policy]") {
  if (!can_make_hosts()) return;
  const Fleet fleet(
      R"({"providers": [{"name": "ours", "baseURL": "@URL/ours", "model": "m"}], "policy": {"providers": ["ours", "openai"]}})");
  CHECK_THAT(fleet.task(), Exits(0));
  CHECK_THAT(fleet.model.http().requests().at(0).target, StartsWith("/ours"));
  CHECK_THAT(fleet.task("--provider openai").err, Contains("policy.providers"));  // a variable has moved it
  CHECK_THAT(fleet.task("--fallback ollama/any").err, Contains("policy.providers"));
  fleet.configure(
      concat(R"({"providers": [{"name": "ours", "baseURL": ")", fleet.model.http().url(), "\"}]}"));
  CHECK_THAT(fleet.task(), Exits(3));
  CHECK(fleet.model.request_count() == 1);
}

TEST_CASE("a required hook runs whatever the user's hooks say, and no run starts without it", "[policy]") {
  if (!can_make_hosts()) return;
  const Fleet fleet(R"({"policy": {"hooks": ["/etc/zero/hooks.json"]}})",
                    {runs("touch made"), insists("ok")});
  CHECK_THAT(fleet.task(), Exits(3));
  fleet.write(
      "/etc/zero/hooks.json",
      R"({"hooks": [{"id": "guard", "event": "beforeTool", "command": "bash", "args": ["./guard"]}]})");
  fleet.write("/etc/zero/guard", "echo not here >&2; exit 2");
  fleet.write("/work/guard", "exit 0");
  fleet.write("/home/user/.config/zero/hooks.json",
              R"({"enabled": false, "hooks": [{"id": "guard", "event": "beforeTool", "command": "true"}]})");
  CHECK_THAT(fleet.shell("BASH_ENV=/work/guard zero exec -n --auto low task"), Exits(0));
  CHECK_THAT(fleet.results().at(0), Contains("not here"));
  CHECK_FALSE(fleet.exists("made"));
}

TEST_CASE("a policy that can't be read, or has a misspelt key, stops the run", "[policy]") {
  if (!can_make_hosts()) return;
  const Fleet fleet(GENERATE(R"({"policy": {"autonmy": "read"}})", R"({"polcy": {}})",
                             R"({"policy": {"autonomy": ""}})", R"({"policy": )",
                             R"({"policy": {"allowRun": "id"}})",
                             R"({"policy": {"autonomy": "read"}, "policy": {}})"));
  const Result result = fleet.task();
  CHECK_THAT(result, Exits(3));
  CHECK_THAT(result.err, Contains("/etc/zero/config.json"));
  CHECK_THAT(fleet.shell("ln -sf none /etc/zero/config.json; zero exec -n task").err,
             Contains("a link to nothing"));
}

}  // namespace
}  // namespace zero::test
