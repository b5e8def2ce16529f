#include "os/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <catch2/catch.hpp>
#include <csignal>
#include <thread>

namespace zero::test {
namespace {

TEST_CASE("parallel_for visits each index once", "[parallel]") {
  const size_t count = GENERATE(0, 1, 64, 399, 400, 10'001);
  std::vector<std::atomic<int>> visits(count);
  os::parallel_for(count, [&](size_t i) { ++visits[i]; });
  CHECK(std::ranges::all_of(visits, [](const std::atomic<int>& times) { return times == 1; }));
}

TEST_CASE("only the caller of parallel_for takes signals", "[parallel]") {
  const std::thread::id caller = std::this_thread::get_id();
  std::atomic<int> wrong = 0;
  os::parallel_for(50'000, [&](size_t) {
    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, nullptr, &blocked);
    wrong += (sigismember(&blocked, SIGTERM) == 1) == (std::this_thread::get_id() == caller);
  });
  CHECK(wrong == 0);
}

}  // namespace
}  // namespace zero::test
