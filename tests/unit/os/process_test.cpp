#include "os/process.hpp"

#include <csignal>

#include "os/file.hpp"
#include "support/check.hpp"

namespace zero::test {
namespace {

bool is_alive(const std::string& pid) {
  return kill(std::stoi(pid), 0) == 0;
}

TEST_CASE("a command's output, errors and status come back", "[process]") {
  const Result result = Scratch().run({"sh", "-c", "cat; echo err >&2; exit 7"}, "input");
  CHECK(result.out == "input");
  CHECK(result.err == "err\n");
  CHECK(result.status == 7);
  CHECK(Scratch().run({"sh", "-c", "kill -SEGV $$"}).status == 128 + SIGSEGV);
}

TEST_CASE("a program that can't start is an error that names it", "[process]") {
  CHECK_THROWS_WITH(Scratch().run({"no-such-program"}),
                    "cannot run no-such-program: No such file or directory");
}

TEST_CASE("a missing program is told from one that can't start for another reason", "[process]") {
  const auto is_missing = [](const os::Program& command) {
    try {
      os::run(command, {});
    } catch (const Error& error) {
      return dynamic_cast<const os::MissingProgram*>(&error) != nullptr;
    }
    throw std::logic_error("it started");
  };
  CHECK(is_missing({{"/no/such/program"}}));
  CHECK_FALSE(is_missing({{"/dev/null"}}));
  CHECK_FALSE(is_missing({.arguments = {"/bin/sh"}, .directory = "/no/such/directory"}));
}

TEST_CASE("a child gets no stray descriptor and no ignored signal", "[process]") {
  const os::Fd stray(dup(STDERR_FILENO));
  const Result result =
      Scratch().run({"sh", "-c", "ls /proc/$$/fd; grep -E 'SigIgn|SigBlk' /proc/self/status"});
  CHECK_THAT(result.out, StartsWith("0\n1\n2\nSigBlk:\t0000000000000000\nSigIgn:") && EndsWith("0000000\n"));
}

TEST_CASE("what a command leaves behind ends with it, even in another session and deaf to SIGTERM",
          "[process]") {
  const Result result = Scratch().shell(
      "mkfifo up; setsid sh -c 'trap \"\" TERM; echo $$ > up; while :; do sleep 100; done' & cat up");
  CHECK_THAT(result, Exits(0));
  CHECK_FALSE(is_alive(result.out));
}

TEST_CASE("a deadline ends the whole tree", "[process]") {
  const Scratch scratch;
  std::string pid;
  const auto status = os::run(
      scratch.command({"sh", "-c", "(setsid sleep 100 & echo $!); sleep 100"}),
      {.on_output = [&](std::string_view text) { pid += text; }, .deadline = os::Deadline::after(1s)});
  CHECK_FALSE(status);
  CHECK_FALSE(is_alive(pid));
}

TEST_CASE("a child that doesn't read its input blocks nothing", "[process]") {
  const std::string input(4 * MiB, 'x');
  CHECK(Scratch().run({"sh", "-c", "exec <&-; echo done"}, input).out == "done\n");
  CHECK(Scratch().run({"head", "-c", "1000000", "/dev/zero"}, input).out.size() == 1'000'000);
}

}  // namespace
}  // namespace zero::test
