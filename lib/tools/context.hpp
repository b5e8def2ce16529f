#pragma once

#include <functional>
#include <map>
#include <string>

#include "mask/masker.hpp"
#include "os/temp_folder.hpp"
#include "workspace/workspace.hpp"

namespace zero::tools {

/// Which version of each file the model has seen, so that it can't overwrite one that it hasn't.
class SeenFiles {
 public:
  void note(const Path& path, const os::Stat& status) { versions_[path] = version_of(status); }
  bool has_seen(const Path& path) const { return versions_.contains(path); }
  bool changed_since_seen(const Path& path, const os::Stat& status) const {
    return has_seen(path) && versions_.at(path) != version_of(status);
  }

 private:
  static std::string version_of(const os::Stat& status);
  std::map<Path, std::string> versions_;
};

struct FileChange;

/// A file that holds the whole of a text that was too long to show.
struct SpoolFile {
  Path path;
  bool is_untrusted = false;
};

/// What the tools of one run share.
struct Context {
  workspace::Workspace& workspace;
  os::TempFolder& temp;
  const mask::Masker& masker;
  size_t max_output;  ///< bytes in one result
  SeenFiles seen;
  /// Hears of the changes that a call is about to make. What it throws keeps them from being made.
  std::function<void(const std::vector<const FileChange*>&)> before_changes;
  /// Call it, if it is set, before a command starts that may write. What it throws keeps that from starting.
  std::function<void()> before_command;
  /// Call it, if it is set, after a guarded `path` was put back to how it was before a command, though the
  /// change may have been the user's. The displaced version lies at `copy`, where nothing is after a
  /// deletion.
  std::function<void(const Path& path, const Path& copy)> on_displaced;
  /// Those of this run, and the input of the session's earlier runs.
  std::vector<SpoolFile> spool_files;
};

/// Tells the model that these files read as stand-ins.
std::string stand_in_note(Strings names);

}  // namespace zero::tools
