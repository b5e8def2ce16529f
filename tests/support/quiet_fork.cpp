#include <pthread.h>
#include <sched.h>
#include <unistd.h>

#include <fstream>

#include "base/text.hpp"
#include "os/clock.hpp"
#include "support/paths.hpp"

// AddressSanitizer's allocator doesn't prepare for a fork. If a server's thread is inside it just then, as a
// new thread is, the child inherits a lock that nobody will release. So a fork waits until the others sleep.
namespace zero::test {
namespace {

const pid_t test_process = getpid();

size_t threads_awake() {
  size_t awake = 0;
  std::error_code gone;
  for (const auto& task : std::filesystem::directory_iterator("/proc/self/task", gone)) {
    std::string status;
    std::getline(std::ifstream(task.path() / "stat"), status);
    if (!status.empty() && !contains(status, ") S ")) ++awake;
  }
  return awake;
}

void await_sleeping_threads() {
  if (!sanitized || getpid() != test_process) return;
  const os::Deadline deadline = os::Deadline::after(2s);
  while (threads_awake() > 1 && !deadline.passed()) sched_yield();
}

[[maybe_unused]] const int fork_handler = pthread_atfork(await_sleeping_threads, nullptr, nullptr);

}  // namespace
}  // namespace zero::test
