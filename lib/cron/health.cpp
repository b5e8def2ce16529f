#include "cron/health.hpp"

#include "config/directories.hpp"
#include "cron/store.hpp"

namespace zero::cron {

Health health(const os::Environment& environment) {
  constexpr Duration usual_delay = 3min;
  if (config::Directories(environment).data.empty()) return {};
  const JobStore store(environment);
  Health found{.scheduler_is_up = os::Lock::is_held(store.scheduler_lock()),
               .last_tick = store.last_tick(),
               .scheduler_version = store.version_of_last_tick()};
  const auto count = [&](const Job& job) {
    ++(job.spec.paused ? found.paused : found.active);
    if (job.spec.paused) return;
    if (!job.spec.expression().is_manual() || job.queue.size() > 0) ++found.scheduled;
    if (job.tally.failures > 0) found.failing.push_back(job);
    const bool late = job.next && *job.next + usual_delay < os::now();
    if (late && !store.is_running(job.id)) found.overdue.push_back(job.label());
  };
  store.survey(count, [&](const std::string&, const std::string& fault) { found.broken.push_back(fault); });
  return found;
}

}  // namespace zero::cron
