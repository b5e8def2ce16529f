#include "os/process.hpp"

#include <sys/auxv.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>

#include "base/error.hpp"
#include "os/children.hpp"
#include "os/file.hpp"
#include "os/keeper.hpp"
#include "os/wait.hpp"

namespace zero::os {
namespace {

constexpr size_t pipe_capacity = 64 * KiB;

/// Hands on one read's worth and returns whether there was any. Closes the pipe at its end.
bool relay(Fd& pipe, const OutputHandler& handler) {
  std::array<char, pipe_capacity> buffer;
  const std::string_view bytes = read_ready(pipe, buffer);
  if (!bytes.empty() && handler) handler(bytes);
  return !bytes.empty();
}

/// Fills a child's stdin, and closes it when all is written or the child has stopped reading.
class Feeder {
 public:
  Feeder(Fd pipe, const RunOptions& options)
      : pipe_(std::move(pipe)), pending_(options.input), source_(options.more_input) {}

  pollfd awaited() const {
    return needs_refill() ? pollfd{source_, POLLIN, 0} : pollfd{pipe_.get(), POLLOUT, 0};
  }

  void advance() {
    if (needs_refill()) return refill();
    const ssize_t size = write(pipe_.get(), pending_.data(), pending_.size());
    if (size > 0) pending_.remove_prefix(size);
    if ((pending_.empty() && source_ < 0) || (size < 0 && !is_transient(errno))) pipe_ = Fd();
  }

 private:
  static bool is_transient(int error) { return error == EAGAIN || error == EINTR; }
  bool needs_refill() const { return pipe_ && pending_.empty() && source_ >= 0; }

  void refill() {
    buffer_.resize(pipe_capacity);
    const ssize_t size = read(source_, buffer_.data(), buffer_.size());
    if (size > 0) pending_ = {buffer_.data(), static_cast<size_t>(size)};
    if (size == 0 || (size < 0 && !is_transient(errno))) source_ = -1;
  }

  Fd pipe_;
  std::string_view pending_;
  int source_;
  std::string buffer_;
};

}  // namespace

Process::Process(const Command& command, StandardFds fds) {
  Pipe lifeline;
  Pipe ended;
  Pipe start_error;
  keeper_ = fork();
  if (keeper_ < 0) throw SystemError("cannot start a process");
  if (keeper_ == 0)
    become_keeper(command, fds, {lifeline.reader.get(), ended.writer.get(), start_error.writer.get()});
  lifeline_ = std::move(lifeline.writer);
  ended_ = std::move(ended.reader);
  start_error.writer = Fd();
  try {
    const std::string reason = read_all(start_error.reader.get(), pipe_capacity, "from a child");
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

bool Process::has_ended() const {
  pollfd tree{ended_fd(), POLLIN, 0};
  return poll(&tree, 1, 0) > 0;
}

int Process::finish() {
  if (keeper_ < 0) return status_;
  lifeline_ = Fd();
  int status = 0;
  // The keeper bounds this wait.
  while (waitpid(keeper_, &status, 0) < 0 && errno == EINTR) continue;
  keeper_ = -1;
  return status_ = shell_status(status);
}

std::string own_program() {
  constexpr const char* link = "/proc/self/exe";
  if (access(link, X_OK) == 0) return link;
  // NOLINTNEXTLINE(performance-no-int-to-ptr): this is how the kernel hands it over
  return std::filesystem::absolute(reinterpret_cast<const char*>(getauxval(AT_EXECFN)));
}

std::optional<int> run(const Command& command, const RunOptions& options) {
  Pipe in;
  Pipe out;
  Pipe err;
  // An empty pipe would look like a failed producer. But a confined command gets no descriptor of the host's
  // /dev.
  const bool gets_pipe = !options.input.empty() || options.more_input >= 0 || command.before_exec;
  Process process(command, {gets_pipe ? in.reader.get() : -1, out.writer.get(),
                            (options.on_error ? err : out).writer.get()});
  for (Fd* childs_end : {&in.reader, &out.writer, &err.writer}) *childs_end = Fd();
  for (const Fd* our_end : {&in.writer, &out.reader, &err.reader}) set_nonblocking(our_end->get());

  Feeder feeder(std::move(in.writer), options);
  bool ended = false;
  while (!ended && !options.deadline.passed()) {
    std::array<pollfd, 4> fds{{feeder.awaited(),
                               {out.reader.get(), POLLIN, 0},
                               {err.reader.get(), POLLIN, 0},
                               {process.ended_fd(), POLLIN, 0}}};
    if (!wait_for(fds, options.deadline)) break;
    if (fds[0].revents != 0) feeder.advance();
    if (fds[1].revents != 0) relay(out.reader, options.on_output);
    if (fds[2].revents != 0) relay(err.reader, options.on_error);
    ended = fds[3].revents != 0;
  }
  const int status = process.finish();
  // Bounded, since a process outside the tree may have been passed the pipe. One can grow to 1 MiB.
  for (size_t read = 0; read < MiB; read += pipe_capacity) {
    const bool more = relay(out.reader, options.on_output);
    if (!relay(err.reader, options.on_error) && !more) break;
  }
  return ended ? std::optional(status) : std::nullopt;
}

}  // namespace zero::os
