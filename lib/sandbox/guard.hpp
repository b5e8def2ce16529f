#pragma once

#include <functional>
#include <list>
#include <memory>
#include <optional>
#include <vector>

#include "config/exposed_parts.hpp"
#include "os/piped_process.hpp"
#include "sandbox/confinement.hpp"
#include "sandbox/snapshot.hpp"

namespace zero::sandbox {

/// Ends what commands leave behind, and puts guarded paths back. That is safe only when nothing runs, which
/// could undo or misdirect it. So while background processes live, the paths are only compared, around each
/// command and every second, and a difference ends all those processes.
class Guard {
 public:
  /// `data` is zero's state directory, and may be empty.
  Guard(workspace::Workspace& workspace, const Confinement& confinement, workspace::Guarded guarded,
        Path data);

  void before_command(bool may_write);
  /// Call it as a command starts in the foreground, and after_command() however that ends.
  void note_start() { ++commands_running_; }
  bool has_commands() const { return commands_running_ > 0; }
  /// Returns what was put back and has not been reported yet.
  std::vector<Reverted> after_command();

  /// Has `start` start a background process. Call before_command() first.
  std::shared_ptr<os::LiveProcess> admit(const std::function<std::shared_ptr<os::LiveProcess>()>& start);
  /// As after_command(), for such processes.
  std::vector<Reverted> settle();
  bool has_background_processes() const { return !background_.empty(); }

  const workspace::Guarded& guarded() const { return guarded_; }

 private:
  void save();
  void follow_repositories();
  std::set<Path> new_protected_paths() const;
  /// `has_acted` says that the agent has just had its turn, so new files in the workspace are its own.
  void clean_up(bool has_acted);
  std::vector<Reverted> put_back(bool only_compares, bool has_acted);
  void watch();

  workspace::Workspace& workspace_;
  const Confinement& confinement_;
  const PathTreatments& places_;
  Path data_;
  workspace::Guarded guarded_;
  std::optional<GuardedSnapshot> snapshot_;
  bool is_saved_ = false;  ///< something has run since that may have changed guarded paths
  std::pair<std::set<Path>, std::set<Path>>
      followed_;                     ///< the checkouts and git directories that `guarded_` is for
  std::set<Path> made_by_commands_;  ///< git directories, which may be moved as long as they are harmless
  std::list<config::ExposedParts> exposed_;
  std::vector<std::weak_ptr<os::LiveProcess>> background_;  ///< each stays until it has been cleaned up after
  size_t commands_running_ = 0;
  std::vector<Reverted> untold_;
  std::optional<os::Coroutine> watcher_;
};

}  // namespace zero::sandbox
