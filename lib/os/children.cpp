#include "os/children.hpp"

#include <fcntl.h>
#include <sys/wait.h>

#include <csignal>

#include "base/text.hpp"
#include "os/file.hpp"

namespace zero::os {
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
