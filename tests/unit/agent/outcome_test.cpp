#include "agent/outcome.hpp"

#include "support/check.hpp"

namespace zero::test {
namespace {

TEST_CASE("the reason of a blocked run names each flag once", "[agent]") {
  Obstacles obstacles;
  for (const char* flag : {"--auto low --add-dir /srv", "--auto low", "--env A", "--env AB", "--env A"})
    obstacles.push_back({Obstacle::Cause::permission, "the sandbox blocked it", flag});
  const agent::Outcome outcome = agent::blame_obstacles({Exit::incomplete, "I could not."}, obstacles);
  CHECK(outcome.exit == Exit::blocked);
  CHECK(outcome.reason ==
        "I could not; the task needed a permission that the run lacked: --auto low --add-dir /srv, --env A, "
        "--env AB");
}

}  // namespace
}  // namespace zero::test
