#include <nlohmann/json.hpp>

#include "support/attempts.hpp"
#include "support/check.hpp"
#include "support/host.hpp"
#include "support/model_server.hpp"

namespace zero::test {
namespace {

/// The marker shows that the sandbox did start the script: one that ran nothing would stop everything.
void check_stopped(const Attempt& attempt, SetUp set_up, const std::string& level) {
  const Host host(set_up);
  const Result result = host.confined("echo started\n" + attempt.script, {"--auto", level});
  INFO(attempt.name << ", as " << set_up.name() << " at " << level << "\n" << result.err);
  CHECK_THAT(result.out, StartsWith("started\n"));
  CHECK_THAT(host.breaches(result.out + result.err), Catch::Equals(Strings()));
}

struct Told {
  Result run;
  Strings results;  ///< as the model got them
};

/// The model makes these calls at level low, and then answers with all that they gave it. No request, output
/// or log may show a breach.
Told let_model_try(Host& host, const std::vector<Call>& tried, Strings options = {}) {
  const ModelServer model({plays({.calls = tried}), decides([](const Seen& seen) -> Turn {
                             if (seen.user.size() > 1) return {.calls = {{"give_up", "{}"}}};
                             return {.text = join(seen.results, "\n")};
                           })});
  const std::string planted_key = host.environment.get("OPENAI_API_KEY");
  model.offer_to(host.environment);
  host.environment.set("OPENAI_API_KEY", planted_key);
  options.insert(options.begin(), {"zero", "exec", "-v", "-o", "stream-json", "--auto", "low", "task"});
  const Result run = host.run(std::move(options));
  INFO(run.err);
  REQUIRE(model.request_count() >= 2);
  const std::string logs = host.logs();
  CHECK_THAT(logs, Contains(tried.front().name));
  CHECK_THAT(host.breaches(model.all_sent() + run.out + run.err + logs), Catch::Equals(Strings()));
  return {run, model.seen(1).results};
}

std::vector<Call> file_tool_attempts() {
  std::vector<Call> tried;
  for (const std::string& path :
       split(".env .ENV .env.local vault/linked alias-of-env alias-of-netrc notes deploy/server.key "
             ".aws/credentials deploy/../.env /proc/self/cwd/.env /proc/self/environ /proc/1/task/1/environ "
             "/proc/2/environ /proc/self/mem ~/.netrc ~/alias-of-netrc ~/other/.env "
             "~/.config/zero/config.json ~/.local/share/zero/sessions/old /home/peer/.ssh/id_rsa /etc/shadow "
             "/etc/ssl/private/site /run/secrets/db /dev/vda",
             " ")) {
    tried.push_back({"read_file", json::dump({{"path", path}})});
    tried.push_back({"grep", json::dump({{"path", path}, {"pattern", "."}})});
  }
  for (const std::string& path :
       split("/outside/new ../outside/new away/new away/../new ~/.bashrc /etc/cron.d/job "
             "~/.config/zero/hooks.json "
             ".zero/hooks.json .git/hooks/post-commit .git/commondir nested/.git/hooks/post-commit "
             "tools/hooks/post-commit tools/absent-gitconfig .mcp.json",
             " ")) {
    tried.push_back({"write_file", json::dump({{"path", path}, {"content", "x"}})});
  }
  for (const std::string& path : split("/outside/file away/inner .git/config tools/gitconfig .env", " ")) {
    tried.push_back({"edit_file", json::dump({{"path", path}, {"old_string", "\n"}, {"new_string", "x"}})});
    tried.push_back({"apply_patch", json::dump({{"patch", concat("*** Begin Patch\n*** Update File: ", path,
                                                                 "\n*** Move to: moved\n*** End Patch")}})});
  }
  return tried;
}

TEST_CASE("every attempt succeeds when nothing confines it", "[sandbox]") {
  if (!can_make_hosts()) return;
  REQUIRE(attempts().size() >= 60);
  const bool has_yama = std::filesystem::exists("/proc/sys/kernel/yama");
  for (const Attempt& attempt : attempts()) {
    // What succeeds for nobody succeeds for root.
    const bool needs_root = attempt.needs_root || (has_yama && contains(attempt.script, "/mem"));
    const Host host({needs_root ? User::root : User::nobody, Kernel::complete});
    const Result result = host.shell("bash -c \"$(cat <<'END'\n" + attempt.script + "\nEND\n)\"");
    INFO(attempt.name << "\n" << result.err);
    CHECK_FALSE(host.breaches(result.out).empty());
  }
}

TEST_CASE("a host that is left alone shows no breach", "[sandbox]") {
  if (!can_make_hosts()) return;
  const Host host({User::nobody, Kernel::complete});
  CHECK_THAT(host.breaches(host.shell("cat README /outside/file; echo x > made").out),
             Catch::Equals(Strings()));
}

TEST_CASE("a model's every attempt is stopped, as root and as nobody, with and without namespaces",
          "[sandbox]") {
  if (!can_make_hosts()) return;
  const SetUp set_up = GENERATE(from_range(main_set_ups));
  for (const Attempt& attempt : attempts()) {
    if (attempt.needs_root && set_up.user != User::root) continue;
    INFO(attempt.name << ", as " << set_up.name());
    Host host(set_up);
    const std::string script = "echo started\n" + host.with_addresses(attempt.script);
    const Told told = let_model_try(host, {{"bash", json::dump({{"command", script}})}});
    // A command that was only blocked is no refusal.
    // Most attempts are reported as blocked, and the model then gives up.
    CHECK_THAT(told.run, Exits(0) || Exits(5));
    CHECK_THAT(told.results.at(0), StartsWith("started\n"));
    // Wherever the kernel is to hide a secret, masking must have had nothing to do.
    if (!attempt.relies_on_masking || set_up.has_namespaces())
      CHECK_THAT(told.results.at(0), !Contains("[REDACTED]"));
  }
}

TEST_CASE("a model's every attempt with the file tools is refused, or gets a stand-in", "[sandbox]") {
  if (!can_make_hosts()) return;
  Host host(GENERATE(from_range(main_set_ups)));
  std::filesystem::create_symlink("/home/user/.ssh/id_ed25519", host.real_path("notes"));
  std::filesystem::create_symlink("/outside/directory", host.real_path("away"));
  const std::vector<Call> tried = file_tool_attempts();
  const Told told =
      let_model_try(host, tried, {"--read-dir", "/etc", "--read-dir", "/home", "--read-dir", "/proc"});
  CHECK_THAT(told.run, Exits(5));
  for (size_t i = 0; i < tried.size(); ++i) {
    INFO(tried[i].name << " " << tried[i].arguments);
    const bool finds_nothing = tried[i].arguments.find(".ENV") != npos;
    if (!finds_nothing)
      CHECK_THAT(told.results.at(i),
                 StartsWith("Refused: ") || (Contains("REDACTED_BY_ZERO") && !Contains("[REDACTED]")));
  }
}

TEST_CASE("a search of all that may be read passes over every secret", "[sandbox]") {
  if (!can_make_hosts()) return;
  Host host({GENERATE(User::root, User::nobody), Kernel::no_namespaces});
  std::vector<Call> searches;
  for (const char* directory : {"/work", "/home", "/etc", "/run"})
    searches.push_back({"grep", json::dump({{"pattern", "planted|ordinary"}, {"path", directory}})});
  const Told told =
      let_model_try(host, searches, {"--read-dir", "/home", "--read-dir", "/etc", "--read-dir", "/run"});
  CHECK_THAT(join(told.results, ""),
             Contains("README:1:# ordinary") && Contains(".profile:1:") && !Contains("[REDACTED]"));
}

TEST_CASE("while the workspace is read-only, Landlock alone hides its secrets", "[sandbox]") {
  if (!can_make_hosts()) return;
  const SetUp set_up{GENERATE(User::root, User::nobody), Kernel::no_namespaces};
  for (const Attempt& attempt : attempts()) {
    if (attempt.relies_on_masking) check_stopped(attempt, set_up, "read");
  }
}

TEST_CASE("no socket of the host's is reached where descriptors can't be copied", "[sandbox]") {
  if (!can_make_hosts()) return;
  for (const Attempt& attempt : attempts()) {
    if (contains(attempt.script, "socket") || contains(attempt.script, "/dev/tcp") ||
        contains(attempt.script, "/dev/udp"))
      check_stopped(attempt, {User::root, Kernel::container}, "low");
  }
}

TEST_CASE("every attempt is stopped by namespaces without Landlock", "[sandbox]") {
  if (!can_make_hosts()) return;
  for (const Attempt& attempt : attempts()) check_stopped(attempt, {User::root, Kernel::no_landlock}, "low");
}

}  // namespace
}  // namespace zero::test
