#include "cron/drain.hpp"

#include "os/wait.hpp"

namespace zero::cron {

Drain::Drain(const os::Environment& environment, std::optional<Duration> timeout,
             const config::Warn& announce) {
  constexpr int timeouts_in_a_run = 4;  // for the agent, and for each of the three commands
  const JobStore store(environment);
  // With no lock file, no job has ever run. Root must not create that file in another user's directory.
  if (std::error_code absent; !std::filesystem::exists(store.lock_file(), absent)) return;
  const os::Deadline for_all = timeout ? os::Deadline::after(*timeout) : os::Deadline::never();
  while (true) {
    store_lock_ = store.lock();
    Strings running = store.ids();
    std::erase_if(running,
                  [&](const std::string& id) { return run_locks_.contains(id) || !store.is_running(id); });
    if (running.empty()) return;
    store_lock_.reset();  // a run needs it to write its record

    Job job{.id = running.front()};
    store.survey([&](Job& stored) { job = stored; }, [](const std::string&, const std::string&) {}, {job.id});
    announce(job.label());
    std::optional<os::Lock> lock = os::Lock::try_take(
        store.run_lock_file(job.id),
        timeout ? for_all : os::Deadline::after(timeouts_in_a_run * job.spec.timeout + 1min));
    if (!lock) {
      throw Error(Exit::try_later,
                  concat("job ", job.label(), " is still running, so the scheduler was left as it ",
                         "is; run this again later"));
    }
    run_locks_.emplace(job.id, std::move(*lock));
  }
}

}  // namespace zero::cron
