#pragma once

#include <memory>

#include "child/exec.hpp"
#include "gateway/spool.hpp"
#include "os/temp_folder.hpp"
#include "protocol/level.hpp"

namespace zero::gateway {

/// Where the agents of tasks run, and what the owner's may do.
struct Workplace {
  Path folder;
  Level autonomy;
  os::Environment environment;
};

/// Runs the tasks of one tier, one at a time and in the order in which they came.
class Worker {
 public:
  Worker(Tier tier, const Workplace& workplace, Spool& spool, config::Warn log)
      : tier_(tier), workplace_(workplace), spool_(spool), log_(std::move(log)) {}

  void add_awaited(std::vector<pollfd>& fds) const;
  /// Writes the result, if the agent has ended.
  void collect();
  void dispatch();

 private:
  void start(Entry& entry);
  child::Launch launch_for(Entry& entry);
  void conclude(Entry& entry, const child::Summary& summary);

  Tier tier_;
  const Workplace& workplace_;
  Spool& spool_;
  config::Warn log_;
  std::string id_;
  bool opens_session_ = false;
  std::optional<os::TempFolder> empty_folder_;
  std::optional<child::Exec> agent_;
};

}  // namespace zero::gateway
