#include "os/coprocess.hpp"

#include "support/check.hpp"

namespace zero::test {
namespace {

std::optional<std::string> line_of(os::Coprocess& process) {
  return process.await_line(os::Deadline::after(2min));
}

TEST_CASE("a coprocess is talked to in lines, however long, and its last needs no ending", "[coprocess]") {
  const Scratch scratch;
  os::Coprocess cat(scratch.command({"cat"}));
  const std::string long_line(2 * MiB, 'x');
  cat.send(long_line + "\nlast");
  cat.close_input();
  CHECK((line_of(cat) == long_line));
  CHECK(line_of(cat) == "last");
  CHECK_FALSE(line_of(cat));
  CHECK(cat.has_ended());
  CHECK(cat.finish() == 0);
}

TEST_CASE("a coprocess that neither reads nor writes blocks nothing", "[coprocess]") {
  const Scratch scratch;
  os::Coprocess deaf(scratch.command({"sleep", "100"}));
  deaf.send(std::string(MiB, 'x'));
  CHECK_FALSE(deaf.await_line(os::Deadline::after(10ms)));
  CHECK_FALSE(deaf.has_ended());
  CHECK(deaf.finish() > 128);
}

TEST_CASE("the end of a crashed coprocess's stderr is kept", "[coprocess]") {
  const Scratch scratch;
  os::Coprocess noisy(scratch.command({"sh", "-c", "seq 100000 >&2; exit 3"}));
  CHECK_FALSE(line_of(noisy));
  CHECK(noisy.finish() == 3);
  CHECK_THAT(noisy.last_errors(), EndsWith("\n100000\n"));
  CHECK(noisy.last_errors().size() <= 4 * KiB);
}

}  // namespace
}  // namespace zero::test
