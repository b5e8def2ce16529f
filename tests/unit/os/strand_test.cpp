#include "os/strand.hpp"

#include "base/error.hpp"
#include "os/wait.hpp"
#include "support/check.hpp"

namespace zero::test {
namespace {

TEST_CASE("strands take turns, hand on what they throw, and unwind when dropped", "[os]") {
  std::string trace;
  {
    const os::Strand waiting([&] {
      const std::shared_ptr<void> unwound(nullptr, [&](void*) { trace += "u"; });
      os::wait_until([&] { return trace == "f"; }, os::Deadline::never());
      trace += "w";
      os::sleep_for(1h);
    });
    const os::Strand failing([&] {
      trace += "f";
      throw Error("failed");
    });
    CHECK(trace.empty());
    CHECK_THROWS_WITH(failing.await_end(os::Deadline::never()), "failed");
    CHECK(os::wait_until([&] { return trace == "fw"; }, os::Deadline::after(30s)));
    CHECK(!waiting.await_end(os::Deadline::after(1ms)));
  }
  CHECK(trace == "fwu");
}

}  // namespace
}  // namespace zero::test
