#include "sandbox/init.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "base/error.hpp"
#include "os/children.hpp"
#include "os/keeper.hpp"
#include "os/wait.hpp"
#include "sandbox/view.hpp"

namespace zero::sandbox {
namespace {

constexpr Duration time_to_obey_sigterm = 500ms;
constexpr Duration time_to_obey_sigkill = 5s;

os::Fd watch_deaths() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGCHLD);
  sigprocmask(SIG_BLOCK, &signals, nullptr);
  return os::Fd(signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK));
}

/// Returns whether any child is left.
bool reap(const os::Fd& deaths) {
  signalfd_siginfo ignored{};
  std::ignore = read(deaths.get(), &ignored, sizeof ignored);
  pid_t pid = 0;
  while ((pid = waitpid(-1, nullptr, WNOHANG | __WALL)) > 0) continue;
  return pid == 0;
}

void end_all(int signal, os::Deadline deadline, const os::Fd& deaths) {
  if (!reap(deaths)) return;
  kill(-1, signal);  // from process 1, this reaches exactly the rest of its namespace
  while (reap(deaths) && os::wait_readable(deaths.get(), deadline) && !deadline.passed()) continue;
}

/// Each death may hand us more of them.
void end_orphans(int signal, os::Deadline deadline, const os::Fd& deaths) {
  for (bool first = true; reap(deaths) && !deadline.passed(); first = false) {
    if (first || signal == SIGKILL) os::signal_children(signal);
    os::wait_readable(deaths.get(), os::Deadline::after(20ms));
  }
}

void serve(const os::Fd& control, const os::Fd& deaths, const os::Fd& mounts, const Layout& layout) {
  std::array<pollfd, 3> events{
      {{mounts.get(), POLLPRI, 0}, {deaths.get(), POLLIN, 0}, {control.get(), POLLIN, 0}}};
  while (os::wait_for(events, os::Deadline::never())) {
    if (events[0].revents != 0) renew_covers(layout);
    if (events[1].revents != 0) reap(deaths);
    if (events[2].revents == 0) continue;
    Leftovers which{};
    if (read(control.get(), &which, 1) != 1) return;
    const auto end = which == Leftovers::all ? end_all : end_orphans;
    end(SIGTERM, os::Deadline::after(time_to_obey_sigterm), deaths);
    end(SIGKILL, os::Deadline::after(time_to_obey_sigkill), deaths);
    if (write(control.get(), &which, 1) != 1) return;
  }
}

}  // namespace

void serve_as_init(const os::Fd& control, const Layout& layout) {
  const os::Fd deaths = watch_deaths();
  const os::Fd mounts(open("/proc/self/mountinfo", O_RDONLY | O_CLOEXEC));
  if (!deaths || !mounts || getpid() != 1) throw Error("cannot become the sandbox's first process");
  prctl(PR_SET_NAME, "sandbox");
  prctl(PR_SET_DUMPABLE, 0);  // this is a copy of zero's memory, keys and all
  os::close_other_descriptors({control.get(), deaths.get(), mounts.get()});
  serve(control, deaths, mounts, layout);
  _exit(0);
}

}  // namespace zero::sandbox
