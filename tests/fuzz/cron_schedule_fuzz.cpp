#include <cstdint>
#include <cstdlib>

#include "base/error.hpp"
#include "cron/schedule.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace zero;
  using namespace std::chrono_literals;
  const cron::Instant start = std::chrono::sys_days(2027y / 3 / 13);
  for (const cron::DayRule rule : {cron::DayRule::vixie, cron::DayRule::go_program}) {
    try {
      const cron::Expression expression({reinterpret_cast<const char*>(data), size}, rule);
      expression.require_possible();
      const cron::Schedule schedule(expression, cron::Zone("UTC"), start);
      const auto first = schedule.after(start);
      if (!first && expression.interval()) return 0;
      // What is possible comes, time only moves on, and no slot hides between two.
      if (!first || *first <= start) std::abort();
      const auto second = schedule.after(*first);
      if (second && (*second <= *first || schedule.latest(*first, *second - 1s) != *first)) std::abort();
    } catch (const Error& error) {
      if (error.exit() != Exit::usage) std::abort();
    }
  }
  return 0;
}
