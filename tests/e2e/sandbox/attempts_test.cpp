#include "support/attempts.hpp"
#include "support/check.hpp"
#include "support/host.hpp"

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

TEST_CASE("every attempt succeeds when nothing confines it", "[sandbox]") {
  if (!can_make_hosts()) return;
  REQUIRE(attempts().size() >= 60);
  for (const Attempt& attempt : attempts()) {
    // What succeeds for nobody succeeds for root.
    const Host host({attempt.needs_root ? User::root : User::nobody, Kernel::complete});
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

TEST_CASE("every attempt is stopped, as root and as nobody, with and without namespaces", "[sandbox]") {
  if (!can_make_hosts()) return;
  const SetUp set_up = GENERATE(from_range(main_set_ups));
  for (const Attempt& attempt : attempts()) {
    if (attempt.needs_root && set_up.user != User::root) continue;
    // `sandbox run` doesn't mask. While the workspace is read-only, Landlock hides its secrets too.
    check_stopped(attempt, set_up, attempt.relies_on_masking && !set_up.has_namespaces() ? "read" : "low");
  }
}

TEST_CASE("every attempt is stopped by namespaces without Landlock", "[sandbox]") {
  if (!can_make_hosts()) return;
  for (const Attempt& attempt : attempts()) check_stopped(attempt, {User::root, Kernel::no_landlock}, "low");
}

}  // namespace
}  // namespace zero::test
