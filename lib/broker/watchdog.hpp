#pragma once

#include <array>
#include <atomic>
#include <functional>
#include <memory>

#include "broker/shared_record.hpp"
#include "grant/grants.hpp"
#include "os/clock.hpp"

namespace zero::broker {

/// A run's limits, with a default for each that was not given.
struct ResourceBounds {
  /// `temp_directories` are on one file system, and the first exists. No command can reach the last.
  ResourceBounds(const grant::Limits& given, std::vector<Path> temp_directories);

  /// What temp files take, if that is over the limit, and else 0. It costs nothing unless the disk has filled
  /// that much. `also_held` gives the size of the files that have no name any more.
  int64_t temp_in_excess(const std::function<int64_t()>& also_held = {}) const;

  /// What each command that runs just now has taken, so that the limits hold for all together.
  struct Share {
    std::atomic<int> supervisor;
    std::atomic<int64_t> memory;
    std::atomic<int64_t> processes;
  };

  int64_t memory;
  int64_t processes;
  std::vector<Path> temp_places;
  int64_t free_at_start;
  int64_t temp;
  int64_t host_shared_memory_at_start;
  Path shares_file;  ///< the same for a run and its specialists
  std::shared_ptr<std::array<Share, 64>> shares;
};

/// Ends a command that passes a limit. It runs in the command's subreaper, and looks more often as the limit
/// nears, so a short or a modest command costs nothing. A cgroup is exact, but entering one takes the kernel
/// many milliseconds.
class Watchdog {
 public:
  Watchdog(const ResourceBounds& bounds, SharedRecord& record);

  /// Returns when to be called again.
  os::Deadline look();

 private:
  os::Deadline plan_look();
  void measure_processes();
  int64_t files_in_memory(const Strings& processes) const;
  void measure_temp();
  void end_command(Denial::Kind why, const std::string& limit);

  const ResourceBounds& bounds_;
  SharedRecord& record_;
  os::Deadline next_look_ = os::Deadline::never();
  os::Deadline next_measure_;
  os::Deadline next_temp_measure_ = os::Deadline::after(0ms);
  int64_t host_tasks_at_limit_;  ///< while the host has fewer, the command can't have reached its limit
  int64_t temp_used_ = bounds_.temp_in_excess();
};

}  // namespace zero::broker
