#include "os/subreaper.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>

#include "base/error.hpp"
#include "base/text.hpp"
#include "os/file.hpp"
#include "os/signals.hpp"
#include "os/wait.hpp"

namespace zero::os {
namespace {

constexpr Duration time_to_obey_sigterm = 500ms;
constexpr Duration time_to_obey_sigkill = 5s;

std::vector<char*> c_strings(Strings& strings) {
  std::vector<char*> pointers;
  for (std::string& string : strings) pointers.push_back(string.data());
  pointers.push_back(nullptr);
  return pointers;
}

void adopt_standard_fds(StandardFds fds) {
  // Copied out of the way first, since one of them may be another's target.
  std::array<int, 3> copies{fds.in, fds.out, fds.err};
  for (int& fd : copies) fd = fd < 0 ? open("/dev/null", O_RDWR | O_CLOEXEC) : fcntl(fd, F_DUPFD_CLOEXEC, 3);
  if (fds.in < 0 && copies[0] < 0)
    copies[0] = fcntl(Pipe().reader.get(), F_DUPFD_CLOEXEC, 3);  // a bare root has no /dev
  for (int target = 0; target < 3; ++target) {
    if (dup2(copies[target], target) < 0) throw SystemError("cannot set up the standard descriptors");
  }
}

[[noreturn]] void execute(const Program& command) {
  if (!command.directory.empty() && chdir(command.directory.c_str()) != 0) {
    throw SystemError(concat("cannot enter ", command.directory));
  }
  Strings arguments = command.arguments;
  Strings variables;
  for (const auto& [name, value] : command.environment.all()) variables.push_back(concat(name, "=", value));
  std::vector<char*> new_environ = c_strings(variables);
  environ = new_environ.data();  // execvp looks in this PATH
  const std::string& program = command.arguments.at(0);
  if (program == own_program_link) arguments[0] = "zero";  // so that ps says what it is
  execvp(program.c_str(), c_strings(arguments).data());
  const SystemError error("cannot run " + program);
  if (error.number() == ENOENT) throw MissingProgram(error.what());
  throw Error(error.what());
}

[[noreturn]] void report_start_error(int fd, const std::exception& error) {
  const std::string_view reason = error.what();
  std::ignore = write(fd, reason.data(), reason.size());
  _exit(dynamic_cast<const MissingProgram*>(&error) ? program_missing : cannot_start);
}

[[noreturn]] void become_command(const Program& command, StandardFds standard, int start_error) {
  try {
    setsid();  // a group to signal as one, and no terminal to type into
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    reset_signals_in_child();
    adopt_standard_fds(standard);
    if (command.before_exec) command.before_exec();
    close_other_descriptors({start_error});
    execute(command);
  } catch (const std::exception& error) {
    report_start_error(start_error, error);
  }
}

class Subreaper {
 public:
  Subreaper(pid_t leader, Fd signals, SupervisorTask task)
      : leader_(leader), signals_(std::move(signals)), task_(std::move(task)) {}

  int keep(int lifeline, bool leaves_daemons) {
    while (!(std::exchange(child_has_exited_, false) && leader_has_exited()) &&
           await_event(lifeline, Deadline::never()))
      continue;
    if (leaves_daemons && leader_has_exited()) return reap(), status_;
    end_tree(SIGTERM, Deadline::after(time_to_obey_sigterm));
    end_tree(SIGKILL, Deadline::after(time_to_obey_sigkill));
    return status_;
  }

 private:
  /// Waits for one event, which may be a request for the supervisor. Returns false if it is the order to end
  /// everything.
  bool await_event(int lifeline, Deadline deadline) {
    std::array<pollfd, 3> watched{
        {{lifeline, POLLIN, 0}, {signals_.get(), POLLIN, 0}, {task_.requests.get(), POLLIN, 0}}};
    wait_for(watched, deadline.or_sooner(task_due_));
    const bool has_request = (watched[2].revents & POLLIN) != 0;
    if (has_request || task_due_.passed()) {
      task_due_ = task_.serve(task_.requests, has_request);
    } else if (watched[2].revents != 0) {
      task_.requests = Fd();
    }
    child_has_exited_ = watched[1].revents != 0 && next_signal() == SIGCHLD;
    return watched[0].revents == 0 && (watched[1].revents == 0 || child_has_exited_);
  }

  int next_signal() {
    signalfd_siginfo info{};
    return read(signals_.get(), &info, sizeof info) > 0 ? static_cast<int>(info.ssi_signo) : SIGCHLD;
  }

  /// Reaps the orphans that have exited, but not the leader: as a zombie it keeps its group's id taken.
  bool leader_has_exited() const {
    while (true) {
      siginfo_t info{};
      if (waitid(P_ALL, 0, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid == 0) return false;
      if (info.si_pid == leader_) return true;
      waitpid(info.si_pid, nullptr, 0);
    }
  }

  /// Whether any child is left.
  bool reap() {
    int status = 0;
    pid_t pid = 0;
    while ((pid = waitpid(-1, &status, WNOHANG)) > 0) {
      if (pid != leader_) continue;
      status_ = shell_status(status);
      leader_ = 0;
    }
    return pid == 0;
  }

  void end_tree(int signal, Deadline deadline) {
    if (leader_ != 0) kill(-leader_, signal);
    // Each exit may reparent more orphans to us, and no signal announces one whose parent was not our child.
    for (bool first = true; reap() && !deadline.passed(); first = false) {
      if (first || signal == SIGKILL) signal_children(signal);
      await_event(-1, Deadline::after(20ms));
    }
  }

  pid_t leader_;  ///< 0 once reaped
  Fd signals_;
  SupervisorTask task_;
  Deadline task_due_ = task_.serve ? Deadline::after(0ms) : Deadline::never();
  bool child_has_exited_ = false;
  int status_ = 128 + SIGKILL;
};

Fd take_over_signals() {
  reset_signals_in_child();
  sigset_t signals;
  sigfillset(&signals);
  sigprocmask(SIG_SETMASK, &signals, nullptr);
  sigemptyset(&signals);
  for (const int signal : {SIGCHLD, SIGTERM, SIGINT, SIGHUP}) sigaddset(&signals, signal);
  Fd fd(signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK));
  if (!fd) throw SystemError("cannot watch for signals");
  return fd;
}

}  // namespace

void become_subreaper(const Program& command, StandardFds standard, SubreaperFds fds) {
  try {
    setsid();  // out of reach of whoever kills our parent's process group
    prctl(PR_SET_NAME, "subreaper");
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    Fd signals = take_over_signals();
    if (command.before_fork) command.before_fork();
    const pid_t leader = fork_or_throw(command.waits_for_room);
    if (leader == 0) become_command(command, standard, fds.start_error);
    SupervisorTask task = command.after_fork ? command.after_fork() : SupervisorTask();
    close_other_descriptors({fds.lifeline, fds.ended, signals.get(), task.requests.get(), task.kept});
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; ++fd) dup2(fds.lifeline, fd);  // hold no pipe open
    _exit(Subreaper(leader, std::move(signals), std::move(task)).keep(fds.lifeline, command.leaves_daemons));
  } catch (const std::exception& error) {
    report_start_error(fds.start_error, error);
  }
}

namespace {

bool is_our_child(pid_t pid) {
  siginfo_t info{};
  return waitid(P_PID, pid, &info, WEXITED | WNOHANG | WNOWAIT) == 0;
}

}  // namespace

void signal_children(int signal) {
  const Fd proc(open("/proc", O_PATH | O_CLOEXEC));
  if (!proc) return;
  for (const DirectoryEntry& entry : list_directory(proc, SIZE_MAX)) {
    const auto pid = static_cast<pid_t>(parse_count(entry.name).value_or(0));
    if (pid > 0 && is_our_child(pid)) {
      kill(-pid, signal);
      kill(pid, signal);
    }
  }
}

int shell_status(int status) {
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

}  // namespace zero::os
