#pragma once

#include "session/log.hpp"
#include "undo/snapshot.hpp"

namespace zero::undo {

/// Follows a session's log, and records the outcome of its latest snapshot.
class Conclusion {
 public:
  explicit Conclusion(session::Log& log) : log_(log), reader_(log.directory()) {}

  /// Records how the files are now, and lets go of the snapshot.
  void record(workspace::Workspace& workspace, bool was_sandboxed,
              std::function<bool(const Change&)> was_written_outside);
  /// The same for a run that was killed. It also removes what that left unfinished.
  void record_late(const config::Directories& directories);

 private:
  void catch_up();
  void take(const session::Record& record);
  void remove_staged_files() const;
  std::set<Path> written_files(os::Time since) const;
  void record_changes(workspace::Workspace* workspace, CommandWindow window,
                      const workspace::Guarded& guarded);

  session::Log& log_;
  session::RecordReader reader_;
  os::Time last_record_;
  // These are of the latest run.
  Path directory_;
  std::map<Path, bool> written_;      ///< by its file tools, each with whether it was left in existence
  std::set<Path> pending_;            ///< those of them that were written since the snapshot
  std::optional<Coverage> coverage_;  ///< of a snapshot that is yet to be compared
  CopyAllowance allowance_;
};

/// Whether a run that changed files is live, or was killed before it could conclude.
bool is_unconcluded(const Path& session_directory);
void conclude_late(session::Log& log, const config::Directories& directories);

}  // namespace zero::undo
