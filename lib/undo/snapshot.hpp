#pragma once

#include "undo/comparison.hpp"
#include "undo/head.hpp"

namespace zero::undo {

/// What a session_snapshot record says.
struct Coverage {
  struct Root {
    Path path;
    std::string store;
  };

  os::Time started;
  std::vector<Root> roots;
  std::vector<Head> heads;
  Strings gaps;  ///< a sentence for each writable root that is not covered

  Json to_json() const;
  static Coverage from_json(const Json& payload);
};

/// The state of a run's writable roots before a command, pinned in the store of each. Its directory in the
/// session's exists until the command's changes are recorded. Only what git doesn't have is copied, and no
/// secret.
class Snapshot {
 public:
  explicit Snapshot(const Path& session_directory);

  const Path& directory() const { return directory_; }
  bool exists() const;
  /// `too_large` has the roots that earlier calls have given up on, which spares listing them again.
  Coverage take(workspace::Workspace& workspace, const mask::Masker& masker, std::set<Path>& too_large) const;
  /// Those that compare() will look at.
  std::vector<Path> roots(const Coverage& coverage) const;
  /// Hands each root to `comparison`. Gives a sentence for each that has been lost.
  Strings compare(const Coverage& coverage, Comparison& comparison) const;
  void discard(const Coverage& coverage) const;

 private:
  /// False if the root has too many names.
  bool cover(workspace::Workspace& workspace, const mask::Masker& masker, const Path& root,
             Coverage& coverage) const;

  Path directory_;
  Path shared_;
  std::string session_;
};

}  // namespace zero::undo
