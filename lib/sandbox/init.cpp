#include "sandbox/init.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include <climits>
#include <csignal>

#include "base/error.hpp"
#include "os/subreaper.hpp"
#include "os/wait.hpp"
#include "sandbox/covers.hpp"
#include "sandbox/mounts.hpp"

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
  if (getpid() != 1 || !reap(deaths)) return;
  kill(-1, signal);  // from process 1, this reaches exactly the rest of its namespace
  while (reap(deaths) && os::wait_readable(deaths.get(), deadline) && !deadline.passed()) continue;
}

/// Each exit may reparent more orphans to us.
void end_orphans(int signal, os::Deadline deadline, const os::Fd& deaths) {
  for (bool first = true; reap(deaths) && !deadline.passed(); first = false) {
    if (first || signal == SIGKILL) os::signal_children(signal);
    os::wait_readable(deaths.get(), os::Deadline::after(20ms));
  }
}

/// Gives the answer, if the request has one.
std::optional<std::string> carry_out(std::string_view message, Covers& covers, const os::Fd& deaths) {
  const auto request = static_cast<InitRequest>(message.front());
  const auto [path, stand_in] = cut(message.substr(1), '\0');
  if (request == InitRequest::add_cover) {
    covers.add(path, std::string(stand_in));
    return std::nullopt;
  }
  if (request != InitRequest::renew_covers) {
    const auto end = request == InitRequest::end_all ? end_all : end_orphans;
    end(SIGTERM, os::Deadline::after(time_to_obey_sigterm), deaths);
    end(SIGKILL, os::Deadline::after(time_to_obey_sigkill), deaths);
    return ".";
  }
  try {
    covers.renew();
    return ".";
  } catch (const Error& error) {
    return concat(".", error.what());
  }
}

/// If a cover can't be renewed while commands run, this throws, and no further command starts.
void serve(const os::Fd& control, const os::Fd& deaths, const os::Fd& mounts, Covers& covers,
           const os::Fd& tmp_overlay) {
  std::array<pollfd, 3> events{
      {{mounts.get(), POLLPRI, 0}, {deaths.get(), POLLIN, 0}, {control.get(), POLLIN, 0}}};
  std::array<char, 2 * PATH_MAX> message;
  while (os::wait_for(events, os::Deadline::never())) {
    if (events[0].revents != 0) covers.renew();
    if (events[1].revents != 0) reap(deaths);
    if (events[2].revents == 0) continue;
    const ssize_t size = read(control.get(), message.data(), message.size());
    if (size <= 0) return;
    if (tmp_overlay && message[0] == static_cast<char>(InitRequest::renew_covers))
      refresh_overlay(tmp_overlay);
    const std::optional<std::string> answer =
        carry_out({message.data(), static_cast<size_t>(size)}, covers, deaths);
    if (answer && write(control.get(), answer->data(), answer->size()) < 0) return;
  }
}

}  // namespace

void serve_as_init(const os::Fd& control, const Layout& layout, const os::Fd& tmp_overlay) {
  Covers covers(layout);
  const os::Fd deaths = watch_deaths();
  const os::Fd mounts(open("/proc/self/mountinfo", O_RDONLY | O_CLOEXEC));
  if (!deaths || !mounts || (layout.has_own_processes && getpid() != 1))
    throw Error("cannot become the sandbox's first process");
  prctl(PR_SET_NAME, "sandbox");
  prctl(PR_SET_DUMPABLE, 0);  // this is a copy of zero's memory, keys and all
  os::close_other_descriptors({control.get(), deaths.get(), mounts.get(), tmp_overlay.get()});
  serve(control, deaths, mounts, covers, tmp_overlay);
  _exit(0);
}

}  // namespace zero::sandbox
