#pragma once

#include "session/log.hpp"
#include "undo/timeline.hpp"

namespace zero::undo {

/// What it takes to bring a session's files back to how they were after one of its records.
struct RewindPlan {
  /// `force` also takes back what may be someone else's, and overwrites what they did to the run's files.
  RewindPlan(const Path& session_directory, const Timeline& timeline, int64_t target_sequence, bool force);

  int64_t target;
  Path directory;
  std::vector<Change> steps;  ///< parents first
  Strings conflicts;          ///< paths of steps that would overwrite someone else's edit
  Strings skipped;            ///< paths that can't be restored
  Strings notes;
  std::map<Path, std::string> merged;  ///< the new contents of the steps that keep someone else's edit
  Strings head_commands;               ///< for the user to run, to take back the run's commits
  bool has_gaps = false;               ///< the log doesn't tell of all that the run changed
  bool drops_tasks = false;            ///< a rewind to the start otherwise keeps what the user asked for

  size_t restored() const;
  size_t deleted() const;
  /// As the Go program reported it.
  Json report() const;
};

/// Records the rewind, with what it replaces, and then carries it out. Gives a sentence for each step that
/// failed.
Strings rewind(session::Log& log, const RewindPlan& plan);

}  // namespace zero::undo
