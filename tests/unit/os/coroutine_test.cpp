#include "os/coroutine.hpp"

#include <fcntl.h>

#include "base/error.hpp"
#include "os/fd.hpp"
#include "os/wait.hpp"
#include "support/check.hpp"

namespace zero::test {
namespace {

TEST_CASE("coroutines take turns, hand on what they throw, and unwind when dropped", "[os]") {
  std::string trace;
  {
    const os::Coroutine waiting([&] {
      const std::shared_ptr<void> unwound(nullptr, [&](void*) { trace += "u"; });
      os::wait_until([&] { return trace == "f"; }, os::Deadline::never());
      trace += "w";
      os::sleep_for(1h);
    });
    const os::Coroutine failing([&] {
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

TEST_CASE("a coroutine may wait while it handles an exception, and keeps that exception", "[os]") {
  int handling = 0;
  const auto handle = [&](const char* message) {
    try {
      throw Error(message);
    } catch (const Error&) {
      ++handling;
      os::wait_until([&] { return handling == 2; });
      os::sleep_for(0ms);
      throw;
    }
  };
  const os::Coroutine first([&] { handle("first"); });
  const os::Coroutine second([&] { handle("second"); });
  CHECK_THROWS_WITH(first.await_end(), "first");
  CHECK_THROWS_WITH(second.await_end(), "second");
  CHECK(std::uncaught_exceptions() == 0);
}

TEST_CASE("a descriptor that is always ready starves no coroutine, and stays blocking", "[os]") {
  const os::Pipe flooded;
  const os::Pipe quiet;
  os::write_all(flooded.writer.get(), "x", "a pipe");
  const os::Coroutine flood([&] {
    while (os::wait_readable(flooded.reader.get(), os::Deadline::never())) continue;
  });
  const os::Coroutine reader([&] { os::wait_readable(quiet.reader.get(), os::Deadline::never()); });
  CHECK_FALSE(reader.await_end(os::Deadline::after(1ms)));
  os::write_all(quiet.writer.get(), "x", "a pipe");
  CHECK(reader.await_end(os::Deadline::after(30s)));
  CHECK((fcntl(quiet.reader.get(), F_GETFL) & O_NONBLOCK) == 0);
}

}  // namespace
}  // namespace zero::test
