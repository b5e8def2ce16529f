#include "support/background.hpp"

#include <sys/inotify.h>
#include <unistd.h>
#include <array>
#include <csignal>
#include "base/error.hpp"
#include "os/wait.hpp"

namespace zero::test {
namespace {

constexpr Duration generous_wait = 2min;

/// The program is the subreaper's child, so only it can tell its id.
os::Program announcing_pid(os::Program command) {
  command.before_exec = [inner = command.before_exec] {
    os::write_all(STDOUT_FILENO, concat(getpid(), "\n"), "the process id");
    if (inner) inner();
  };
  return command;
}

}  // namespace

Background::Background(const os::Program& command)
    : process_(announcing_pid(command)),
      pid_(static_cast<pid_t>(
          parse_count(process_.await_line(os::Deadline::after(generous_wait)).value()).value())) {}

void Background::signal(int number) const {
  if (!process_.has_ended()) kill(pid_, number);
}

std::string Background::await_line(std::string_view part) {
  const os::Deadline deadline = os::Deadline::after(generous_wait);
  while (std::optional<std::string> line = process_.await_line(deadline)) {
    out_ += *line + '\n';
    if (contains(*line, part)) return std::move(*line);
  }
  throw Error(concat("no line with '", part, "' came\n", out_, process_.last_errors()));
}

void Background::await_error(std::string_view part) {
  const os::Deadline deadline = os::Deadline::after(generous_wait);
  while (!contains(process_.last_errors(), part)) {
    if (!process_.advance(deadline) && !contains(process_.last_errors(), part))
      throw Error(concat("stderr never said '", part, "'\n", process_.last_errors()));
  }
}

Result Background::await_end() {
  const os::Deadline deadline = os::Deadline::after(generous_wait);
  while (const std::optional<std::string> line = process_.await_line(deadline)) out_ += *line + '\n';
  if (!process_.has_ended()) throw Error(concat("it never ended\n", out_, process_.last_errors()));
  return {process_.finish(), out_, process_.last_errors()};
}

void await_change(const Path& directory, const std::function<bool()>& condition) {
  const os::Fd changes(inotify_init1(IN_CLOEXEC));
  if (inotify_add_watch(changes.get(), directory.c_str(), IN_CREATE | IN_MODIFY | IN_MOVE | IN_DELETE) < 0) {
    throw SystemError(concat("cannot watch ", directory));
  }
  const os::Deadline deadline = os::Deadline::after(generous_wait);
  for (std::array<char, 4 * KiB> events{}; !condition(); os::read_some(changes.get(), events, "changes")) {
    if (!os::wait_readable(changes.get(), deadline))
      throw Error(concat("nothing came of waiting on ", directory));
  }
}

}  // namespace zero::test
