#pragma once

#include "undo/blobs.hpp"
#include "undo/survey.hpp"

namespace zero::undo {

/// The state of a run's git work trees before its first command. It lies in the session's folder until the
/// run's changes are recorded. Only what git doesn't have is copied, and no secret.
class Snapshot {
 public:
  explicit Snapshot(const Path& session_folder) : folder_(session_folder / "snapshot") {}

  const Path& folder() const { return folder_; }
  bool exists() const;
  /// Gives a sentence for each writable root that it can't cover. `cache` keeps hashes from run to run.
  Strings take(workspace::Workspace& workspace, const Path& cache) const;
  std::vector<Path> roots() const;
  /// What differs now, and the state of each of `also` in any case. Their contents go into `blobs`.
  /// `workspace` is null if no root is left.
  std::vector<Change> compare(workspace::Workspace* workspace, const std::set<Path>& also,
                              Blobs& blobs) const;
  /// For one that was taken but never recorded, and so has no place among the checkpoints.
  void forget() const;
  void discard() const;

 private:
  Path folder_;
};

}  // namespace zero::undo
