#pragma once

#include "session/log.hpp"
#include "undo/timeline.hpp"

namespace zero::undo {

/// What it takes to bring a session's files back to how they were after one of its records.
struct RewindPlan {
  /// `force` also takes back what others have changed.
  RewindPlan(const Path& session_folder, const Timeline& timeline, int64_t target_sequence, bool force);

  int64_t target;
  Path folder;
  std::vector<Change> steps;  ///< parents first
  Strings conflicts;          ///< paths of steps that would overwrite someone else's edit
  Strings skipped;            ///< paths that can't be restored
  Strings notes;

  size_t restored() const;
  size_t deleted() const;
  /// As the Go program reported it.
  Json report() const;
};

/// Records the rewind, with what it replaces, and then carries it out. Gives a sentence for each step that
/// failed.
Strings rewind(session::Log& log, const RewindPlan& plan);

}  // namespace zero::undo
