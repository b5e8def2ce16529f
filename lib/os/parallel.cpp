#include "os/parallel.hpp"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <thread>
#include <vector>

namespace zero::os {
namespace {

constexpr size_t most_parallel_threads = 4;
/// Starting a thread costs about as much as a hundred cheap system calls.
constexpr size_t least_indexes_per_thread = 200;
constexpr size_t indexes_per_chunk = 64;

size_t usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

/// There are fewer than `count` if the system refuses some. They leave all signals to the caller.
std::vector<std::jthread> start_threads(size_t count, const std::function<void()>& function) {
  std::vector<std::jthread> threads;
  threads.reserve(count);
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &before);
  try {
    while (threads.size() < count) threads.emplace_back(std::cref(function));
  } catch (const std::exception&) {
    // The caller's own thread does the work that is left.
  }
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  return threads;
}

}  // namespace

void parallel_for(size_t count, const std::function<void(size_t)>& work) {
  parallel_for_chunks(count, [&](size_t first, size_t end) {
    for (size_t i = first; i < end; ++i) work(i);
  });
}

void parallel_for_chunks(size_t count, const std::function<void(size_t, size_t)>& work) {
  std::atomic<size_t> next = 0;
  const std::function<void()> take_chunks = [&] {
    for (size_t first; (first = next.fetch_add(indexes_per_chunk)) < count;)
      work(first, std::min(count, first + indexes_per_chunk));
  };
  const size_t wanted = std::min(most_parallel_threads, count / least_indexes_per_thread);
  std::vector<std::jthread> others;
  if (wanted > 1) others = start_threads(std::min(wanted, usable_cores()) - 1, take_chunks);
  take_chunks();
}

}  // namespace zero::os
