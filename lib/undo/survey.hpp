#pragma once

#include <map>
#include <set>
#include "undo/state.hpp"
#include "workspace/workspace.hpp"

namespace zero::undo {

/// What some folders hold at one moment, short of what git ignores.
struct Survey {
  struct Entry {
    FileState state;  ///< without a blob
    bool secret = false;
    std::string object;                  ///< as git names its content; empty if that was not read
    std::optional<int64_t> pack_offset;  ///< where our own copy starts, if there is one
    /// Changed so shortly before the survey that another change might leave the same change time.
    bool racy = false;

    bool surely_holds_the_same_as(const FileState& now) const;
  };

  std::vector<Path> roots;
  std::map<std::string, Entry> entries;
  std::set<std::string> unseen;  ///< ignored names, and folders that were not entered

  /// Adds all of a root. False if it is too large, and then nothing of it is kept.
  bool add_root(workspace::Workspace& workspace, const Path& root);
  /// Adds a file that is tracked though it is ignored.
  void add_file(workspace::Workspace& workspace, const Path& path);
  /// Whether a path that has no entry is known not to have existed.
  bool rules_out(const Path& path) const;

  std::string to_text() const;
  /// Empty if there is no such file.
  static Survey read(const Path& file);
};

}  // namespace zero::undo
