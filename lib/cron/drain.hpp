#pragma once

#include "config/settings.hpp"
#include "cron/store.hpp"

namespace zero::cron {

/// Waits until no job is running, and lets none start for as long as it lives. The scheduler can then be
/// stopped without ending a run. It works through the jobs' locks alone, so the scheduler may be of any
/// version.
class Drain {
 public:
  /// `announce` gets the name of each job that is waited for. It waits for as long as the jobs' own timeouts
  /// allow, or else for `timeout`, and then throws an Error with Exit::try_later.
  Drain(const os::Environment& environment, std::optional<Duration> timeout, const config::Warn& announce);

 private:
  std::optional<os::Lock> store_lock_;
  std::map<std::string, os::Lock>
      run_locks_;  ///< of the jobs that were waited for, or they might start again
};

}  // namespace zero::cron
