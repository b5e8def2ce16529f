#include "os/process.hpp"

#include <sys/auxv.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>

#include "base/backoff.hpp"
#include "base/error.hpp"
#include "os/coroutine.hpp"
#include "os/file.hpp"
#include "os/piped_process.hpp"
#include "os/subreaper.hpp"
#include "os/wait.hpp"

namespace zero::os {
namespace {

void feed(PipedProcess& process, int source) {
  std::array<char, 64 * KiB> buffer;
  while (wait_until([&] { return process.unsent() == 0; }) && wait_readable(source, Deadline::never())) {
    const ssize_t size = read(source, buffer.data(), buffer.size());
    if (size < 0 && (errno == EAGAIN || errno == EINTR)) continue;
    if (size <= 0 || !process.send({buffer.data(), static_cast<size_t>(size)})) break;
  }
  process.close_input();
}

}  // namespace

Process::Process(const Program& command, StandardFds fds) {
  Pipe lifeline;
  Pipe ended;
  Pipe start_error;
  subreaper_ = fork_or_throw(command.waits_for_room);
  if (subreaper_ == 0)
    become_subreaper(command, fds, {lifeline.reader.get(), ended.writer.get(), start_error.writer.get()});
  lifeline_ = std::move(lifeline.writer);
  ended_ = std::move(ended.reader);
  start_error.writer = Fd();
  try {
    const std::string reason = read_all(start_error.reader.get(), 64 * KiB, "from a child");
    if (reason.empty()) return;
    if (finish() == program_missing) throw MissingProgram(reason);
    throw Error(reason);
  } catch (...) {
    finish();
    throw;
  }
}

Process::~Process() {
  finish();
}

int Process::finish() {
  if (subreaper_ < 0) return status_;
  lifeline_ = Fd();
  int status = 0;
  // The subreaper bounds this wait.
  while (waitpid(subreaper_, &status, 0) < 0 && errno == EINTR) continue;
  subreaper_ = -1;
  return status_ = shell_status(status);
}

pid_t fork_or_throw(bool waits_for_room) {
  const Deadline deadline = Deadline::after(waits_for_room ? 15s : 0s);
  for (Backoff backoff{10ms, 1s};; sleep_for(backoff.next())) {
    if (const pid_t child = fork(); child >= 0) return child;
    if (errno != EAGAIN || deadline.passed()) throw SystemError("cannot start a process");
  }
}

std::string own_program() {
  if (access(own_program_link, X_OK) == 0) return own_program_link;
  // NOLINTNEXTLINE(performance-no-int-to-ptr): this is how the kernel hands it over
  return std::filesystem::absolute(reinterpret_cast<const char*>(getauxval(AT_EXECFN)));
}

std::optional<int> run(const Program& command, const RunOptions& options) {
  // An empty pipe would look like a failed producer. But a confined command gets no descriptor of the host's
  // /dev.
  const bool gets_pipe = !options.input.empty() || options.more_input >= 0 || command.before_exec;
  PipedProcess process(command, {options.on_output, options.on_error, gets_pipe});
  process.send(options.input);
  std::optional<Coroutine> feeder;
  if (options.more_input >= 0) feeder.emplace([&] { feed(process, options.more_input); });
  if (!feeder) process.close_input();
  for (Deadline deadline = options.deadline;;) {
    while (process.advance(deadline)) continue;
    const Duration more = options.more_time && !process.status() ? options.more_time() : 0ms;
    if (more <= 0ms) break;
    deadline = Deadline::after(more);
  }
  const std::optional<int> status = process.status();
  process.finish();
  return status;
}

std::string Captured::complaint() const {
  if (!status) return trouble;
  const Strings lines = split(err, "\r\n");
  return concat("exited ", *status, lines.empty() ? "" : ": " + lines.front(),
                lines.size() > 1 ? " ... " + lines.back() : "");
}

Captured capture(const Program& command, std::string_view input, Duration timeout, size_t max_size) {
  Captured result;
  const auto collect_into = [&](std::string& text) {
    return [&](std::string_view piece) {
      if ((text += piece).size() > max_size) throw std::length_error("too much output");
    };
  };
  try {
    result.status = run(command, {input, collect_into(result.out), collect_into(result.err),
                                  Deadline::after_unless_zero(timeout)});
    if (!result.status) result.trouble = "timed out after " + format_duration(timeout);
  } catch (const std::length_error&) {
    result.trouble = concat("printed over ", max_size / MiB, " MiB");
  }
  return result;
}

}  // namespace zero::os
