#include <csignal>

#include "os/append_log.hpp"
#include "os/lock.hpp"
#include "support/check.hpp"

namespace zero::test {
namespace {

TEST_CASE("a log that was cut at any byte keeps its whole lines, and goes on after them", "[append_log]") {
  const Scratch scratch;
  const std::string whole = "one\ntwo\n";
  for (size_t size = 0; size <= whole.size(); ++size) {
    scratch.write("log", whole.substr(0, size));
    os::AppendLog log(scratch.work / "log");
    CHECK(log.last_line() == Strings{"", "one", "two"}.at(size / 4));
    log.append("new");
    CHECK(scratch.read("log") == whole.substr(0, size / 4 * 4) + "new\n");
  }
}

TEST_CASE("a new log is private, and its last line may be long", "[append_log]") {
  const Scratch scratch;
  const Path path = scratch.work / "new/log";
  os::AppendLog log(path);
  const std::string long_line(10'000, 'x');
  log.append("first");
  log.append(long_line);
  log.sync();
  CHECK(log.last_line() == long_line);
  CHECK(scratch.run({"stat", "-c", "%a", "new", "new/log"}).out == "700\n600\n");
}

TEST_CASE("a reader follows a log, and never gives a torn line", "[append_log]") {
  const Scratch scratch;
  CHECK_FALSE(os::LogReader(scratch.work / "absent").next());
  scratch.write("log", "one\ntor");
  os::LogReader reader(scratch.work / "log");
  CHECK(reader.next() == "one");
  CHECK_FALSE(reader.next());
  CHECK(reader.offset() == 4);
  os::AppendLog(scratch.work / "log").append("two");
  CHECK(reader.next() == "two");
  CHECK(reader.offset() == 8);
}

TEST_CASE("a lock has one holder, and asking about it doesn't release it", "[lock]") {
  const Scratch scratch;
  const Path path = scratch.work / "new/lock";
  CHECK_FALSE(os::Lock::is_held(path));
  std::optional<os::Lock> lock = os::Lock::take(path);
  CHECK(os::Lock::is_held(path));
  CHECK_FALSE(os::Lock::try_take(path, os::Deadline::after(5ms)));
  lock.reset();
  CHECK_FALSE(os::Lock::is_held(path));
  CHECK(os::Lock::try_take(path));
}

TEST_CASE("a lock ends with a holder that is killed", "[lock]") {
  const Scratch scratch;
  const Path path = scratch.work / "lock";
  os::Program holder = scratch.command({"true"});
  holder.before_exec = [&] {
    const os::Lock lock = os::Lock::take(path);
    raise(SIGKILL);
  };
  CHECK(run_to_end(holder).status == 128 + SIGKILL);
  CHECK(scratch.exists(path));
  CHECK(os::Lock::try_take(path));
}

}  // namespace
}  // namespace zero::test
