#pragma once

#include "undo/blobs.hpp"
#include "workspace/workspace.hpp"

namespace zero::undo {

/// What a session_snapshot record says.
struct Coverage {
  struct Root {
    Path path;
    std::string store;
  };

  std::vector<Root> roots;
  Strings gaps;  ///< a sentence for each writable root that is not covered

  Json to_json() const;
  static Coverage from_json(const Json& payload);
};

/// The state of a run's git work trees before its first command, pinned in the store of each. Its directory
/// in the session's exists until the run's changes are recorded. Only what git doesn't have is copied, and no
/// secret.
class Snapshot {
 public:
  explicit Snapshot(const Path& session_folder);

  const Path& folder() const { return folder_; }
  bool exists() const;
  Coverage take(workspace::Workspace& workspace) const;
  /// Those that compare() will look at.
  std::vector<Path> roots(const Coverage& coverage) const;

  struct Outcome {
    std::vector<Change> changes;
    Strings gaps;
  };
  /// What differs now, and the state of each of `also` in any case. Their contents go into `blobs`.
  /// There is no `coverage` if no snapshot was recorded, and no `workspace` if no root is left.
  Outcome compare(const std::optional<Coverage>& coverage, workspace::Workspace* workspace,
                  const std::set<Path>& also, Blobs& blobs) const;
  void discard(const Coverage& coverage) const;

 private:
  void cover(workspace::Workspace& workspace, const Path& root, Coverage& coverage) const;

  Path folder_;
  Path shared_;
  std::string session_;
};

}  // namespace zero::undo
