#pragma once

#include <sys/types.h>

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "base/error.hpp"
#include "base/path.hpp"
#include "base/text.hpp"
#include "os/clock.hpp"
#include "os/environment.hpp"
#include "os/fd.hpp"

namespace zero::os {

/// Work that a command's subreaper does for it while it runs.
struct SupervisorTask {
  Fd requests;
  /// Called at the start, whenever `requests` is readable, and at the deadline that it last returned.
  std::function<Deadline(const Fd& requests, bool is_readable)> serve;
  int kept = -1;  ///< another descriptor that it needs
};

/// A program to start. It gets exactly this environment, and no descriptor but the standard three.
struct Program {
  Strings arguments;  ///< the first is looked up in the PATH of `environment`
  Environment environment;
  Path directory;  ///< where it starts; empty for our own
  /// Runs in the child before it changes directory and executes. What it throws fails the start.
  std::function<void()> before_exec;
  /// These two run in the subreaper, around its fork of the child: only a child can enter a PID namespace,
  /// and on many hosts only an ancestor may read a process's memory. What they throw fails the start.
  std::function<void()> before_fork;
  std::function<SupervisorTask()> after_fork;
  /// If it exits by itself, what it has started lives on, as a service that it was asked to start must.
  bool leaves_daemons = false;
  bool waits_for_room = true;  ///< see fork_or_throw()
};

class MissingProgram : public Error {
 public:
  using Error::Error;
};

/// What a child gets as stdin, stdout and stderr; -1 gives /dev/null.
struct StandardFds {
  int in = -1;
  int out = -1;
  int err = -1;
};

/// A running command and all that it starts. The whole tree ends when the command does, when this object
/// is destroyed, and when this process dies, even by SIGKILL. See subreaper.hpp for how.
class Process {
 public:
  /// Throws if the program can't be started: MissingProgram if there is none of that name.
  Process(const Program& command, StandardFds fds);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  /// A descriptor that becomes readable once the whole tree has ended.
  Fd take_ended_fd() { return std::move(ended_); }
  /// Of its subreaper. SIGTERM to that ends the whole tree.
  pid_t pid() const { return subreaper_; }
  /// Ends what still runs (SIGTERM, then SIGKILL) and gives the status as a shell does: 128 + n for signal n.
  int finish();

 private:
  pid_t subreaper_ = -1;
  Fd lifeline_;
  Fd ended_;
  int status_ = 0;
};

/// At the limit on processes it waits some seconds for others to end, if it may.
pid_t fork_or_throw(bool waits_for_room = true);

/// The running binary, as a program to start. It still works after the file has been replaced by an upgrade.
std::string own_program();
constexpr const char* own_program_link = "/proc/self/exe";

using OutputHandler = std::function<void(std::string_view)>;

struct RunOptions {
  std::string_view input;
  OutputHandler on_output;
  OutputHandler on_error;  ///< without one, stderr joins stdout
  Deadline deadline = Deadline::never();
  int more_input = -1;                  ///< a descriptor whose content follows `input`, as it comes
  std::function<Duration()> more_time;  ///< asked at the deadline, and again whenever what it gave has passed
};

/// Runs a command to its end and gives its status, or nothing if the deadline ended it.
std::optional<int> run(const Program& command, const RunOptions& options);

struct Captured {
  std::optional<int> status;
  std::string trouble;  ///< why there is no status, as in "timed out after 5s"
  std::string out;
  std::string err;

  /// How it failed, as in "exited 1: " and the first and last lines of its stderr.
  std::string complaint() const;
};

/// Runs a command and collects what it prints. It is ended after `timeout`, unless that is 0, or once either
/// stream exceeds `max_size`.
Captured capture(const Program& command, std::string_view input, Duration timeout,
                 size_t max_size = 16 * MiB);

}  // namespace zero::os
