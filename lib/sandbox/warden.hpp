#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "os/live_process.hpp"
#include "sandbox/confinement.hpp"
#include "sandbox/snapshot.hpp"

namespace zero::sandbox {

/// Ends what commands leave behind, and puts guarded paths back. That is safe only when nothing runs, which
/// could undo or misdirect it. So while processes live on, the paths are only compared, around each command
/// and every second, and a difference ends all those processes.
class Warden {
 public:
  Warden(const Confinement& confinement, const Layout& layout)
      : confinement_(confinement), snapshot_(layout) {}

  void before_command();
  /// Gives a sentence for each path that was put back and not yet told of.
  Strings after_command();

  /// Has `start` start a process that lives on.
  std::shared_ptr<os::LiveProcess> admit(const std::function<std::shared_ptr<os::LiveProcess>()>& start);
  /// As after_command(), for such processes.
  Strings settle();

 private:
  void save_or_compare();
  void clean_up();
  void watch();

  const Confinement& confinement_;
  Snapshot snapshot_;
  /// Each stays until it has been cleaned up after.
  std::vector<std::weak_ptr<os::LiveProcess>> lasting_;
  bool command_runs_ = false;
  Strings untold_;
  std::optional<os::Strand> watcher_;
};

}  // namespace zero::sandbox
