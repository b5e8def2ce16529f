#include <unistd.h>

#include <fstream>

#include "base/error.hpp"
#include "os/fd.hpp"
#include "os/stdio.hpp"
#include "sandbox/sandbox.hpp"
#include "support/check.hpp"
#include "support/host.hpp"

namespace zero::test {
namespace {

using sandbox::Sandbox;

/// Hands `steps` one Sandbox inside the host, as a run of many commands has, and returns what they print.
std::string with_sandbox(const Host& host, Level level, const std::function<void(Sandbox&)>& steps) {
  os::Program command = host.command({"steps"});
  command.before_exec = [&, enter = command.before_exec] {
    enter();
    os::close_other_descriptors({});
    workspace::Workspace workspace({.directory = "/work"}, config::Directories(host.environment));
    os::TempDirectory temp(host.environment);
    Sandbox sandbox({level, {host.environment}}, workspace, temp, host.environment);
    sandbox.on_reverted = [](const sandbox::Reverted& reverted, bool) {
      os::print(concat("put back ", reverted.path, "\n"));
    };
    steps(sandbox);
    _exit(0);
  };
  const Result result = run_to_end(command);
  REQUIRE_THAT(result, Exits(0));
  return result.out;
}

sandbox::CommandOutcome shell(Sandbox& sandbox, const std::string& script,
                              os::Deadline deadline = os::Deadline::never()) {
  return sandbox.run({"bash", "-c", script}, "",
                     {.on_output = os::print, .on_error = [](std::string_view) {}, .deadline = deadline});
}

TEST_CASE("what one command moves gives the next no way to a secret or a guarded path", "[sandbox]") {
  if (!can_make_hosts()) return;
  const SetUp set_up = GENERATE(from_range(main_set_ups));
  INFO(set_up.name());
  const Host host(set_up);
  const std::string output = with_sandbox(host, Level::low, [&](Sandbox& sandbox) {
    sandbox.on_reverted = nullptr;
    shell(sandbox,
          "mv deploy moved; mv tools tools2; mv nested nested2; ln .git/config alias; echo kept > $TMPDIR/f");
    shell(sandbox, "echo x | tee -a alias tools2/gitconfig nested2/.git/config > /dev/null; cat $TMPDIR/f");
    if (set_up.has_namespaces()) shell(sandbox, "cat moved/server.key");
  });
  CHECK(output == (set_up.has_namespaces() ? "kept\nREDACTED_BY_ZERO\n" : "kept\n"));
  CHECK(host.exists("moved/server.key"));
  CHECK_THAT(host.breaches(output), Catch::Equals(Strings()));
}

TEST_CASE("a deadline ends all that a command started, and guarded paths are put back", "[sandbox]") {
  if (!can_make_hosts()) return;
  const Host host({User::nobody, GENERATE(Kernel::complete, Kernel::no_namespaces)});
  const std::string output = with_sandbox(host, Level::low, [](Sandbox& sandbox) {
    const std::string stubborn = "(setsid bash -c 'trap \"\" TERM; mkdir .zero; exec tail -f /dev/null' &)";
    const sandbox::CommandOutcome outcome =
        shell(sandbox, stubborn + "; tail -f /dev/null", os::Deadline::after(1s));
    os::print(outcome.status ? "finished\n" : "cut off\n");
    shell(sandbox, "cat /proc/[0-9]*/comm | grep -c tail");
  });
  CHECK(output == "put back /work/.zero\ncut off\n0\n");
}

TEST_CASE("a file that appears beside a secret between commands can be read", "[sandbox]") {
  if (!can_make_hosts()) return;
  const Host host({User::nobody, GENERATE(Kernel::complete, Kernel::no_namespaces)});
  const std::string output = with_sandbox(host, Level::read, [](Sandbox& sandbox) {
    shell(sandbox, "cat README");
    std::ofstream("/work/later") << "later\n";
    shell(sandbox, "cat later .env");
  });
  CHECK_THAT(output, StartsWith("# ordinary\nlater\n") && !Contains(std::string(Host::secret)));
}

}  // namespace
}  // namespace zero::test
