#include <csignal>

#include "held_fifo.hpp"
#include "sandbox/sandbox.hpp"
#include "support/background.hpp"
#include "support/check.hpp"
#include "support/paths.hpp"
#include "support/skip.hpp"
#include "support/stage.hpp"

namespace zero::test {
namespace {

bool has_sandbox() {
  return can_test(!sandbox::unavailable_reason(), "a sandbox");
}

TEST_CASE("all that a command started ends with the run, however that is ended", "[tools]") {
  const std::string confinement = GENERATE("--auto=low", "--skip-permissions-unsafe");
  const int signal = GENERATE(SIGTERM, SIGKILL);
  if (confinement == "--auto=low" && !has_sandbox()) return;
  const Stage stage({runs("exec > held; setsid tail -f /dev/null & echo up; wait")});
  const HeldFifo held(stage.work / "held");
  // Under a shell that lives on, or the test's own subreaper would end them all.
  Background shell(stage.command(
      {"bash", "-c", "zero exec -n task " + confinement + " & echo $!; wait $!; echo $?; cat"}));
  const auto pid = static_cast<pid_t>(parse_count(shell.await_line()).value());
  CHECK(held.next_read() == "up\n");
  kill(pid, signal);
  CHECK(held.next_read().empty());
  CHECK(shell.await_line() == concat(128 + signal));
}

TEST_CASE("a command that prints without end is stopped, and the run goes on", "[tools]") {
  const Stage stage({runs("cat /dev/zero"), says("ok")});
  CHECK_THAT(stage.exec({"task", "--skip-permissions-unsafe"}), Exits(0));
  CHECK_THAT(stage.model.seen(1).results.at(0), EndsWith("[ended after it printed 128 MiB]"));
}

TEST_CASE("the file tools can read what a command left in its $TMPDIR", "[tools]") {
  if (!has_sandbox()) return;
  const Stage stage({runs("echo kept > $TMPDIR/notes; printf $TMPDIR/notes"),
                     decides([](const Seen& seen) -> Turn {
                       return {.calls = {{"read_file", concat(R"({"path": ")", seen.results.at(0), "\"}")}}};
                     }),
                     says("ok")});
  CHECK_THAT(stage.exec({"task"}), Exits(0));
  CHECK(stage.model.last_seen().results.back() == "1\tkept\n");
}

TEST_CASE("the demo plays scripted turns when there is no model, and says so", "[tools][demo]") {
  if (!has_sandbox()) return;
  Scratch scratch;
  scratch.environment.set("ZERO", zero_binary());
  const Result result = scratch.run({source_directory() / "scripts/demo"});
  CHECK_THAT(result, Exits(0));
  CHECK_THAT(result.err, Contains("scripted") && Contains("level low\n") && Contains("[verify] passed"));
  CHECK_THAT(result.out, Contains("FAIL") && Contains("\n+") && EndsWith("all tests pass\n"));
  CHECK(std::filesystem::is_empty(scratch.tmp));
}

TEST_CASE("the demo uses the user's model, and fails if that doesn't fix the project", "[tools][demo]") {
  if (!has_sandbox()) return;
  Stage stage({says("Fixed, honestly.")});
  stage.environment.set("ZERO", zero_binary());
  const Result result = stage.run({source_directory() / "scripts/demo"});
  CHECK_THAT(result, Exits(4));
  CHECK_THAT(result.err, Contains("--verify still fails") && !Contains("scripted"));
}

}  // namespace
}  // namespace zero::test
