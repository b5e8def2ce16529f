#pragma once

#include <functional>
#include <map>
#include <string>

#include "base/text.hpp"
#include "mask/masker.hpp"
#include "os/temp_directory.hpp"
#include "tools/seen_files.hpp"
#include "workspace/workspace.hpp"

namespace zero::broker {
class NameChanges;
}

namespace zero::tools {

struct FileChange;

/// A file that holds the whole of a text that was too long to show.
struct SpoolFile {
  Path path;
  bool is_untrusted = false;
};

/// What the tools of one run share.
struct Context {
  workspace::Workspace& workspace;
  os::TempDirectory& temp;
  const mask::Masker& masker;
  size_t max_output;  ///< bytes in one result
  bool sees_images = true;
  SeenFiles seen;
  /// Hears once of the changes that a call wants to make, and may take its time. What it throws refuses them.
  std::function<void(const std::vector<const FileChange*>&)> review_changes;
  /// Hears of the changes that are about to be made, while their files are locked. What it throws keeps them
  /// from being made.
  std::function<void(const std::vector<const FileChange*>&)> before_changes;
  /// Hears that the changes which `before_changes` last heard of were not made after all.
  std::function<void()> on_changes_dropped;
  /// Call it, if it is set, before a command starts that may write. What it throws keeps that from starting.
  std::function<void()> before_command;
  /// The same before a hook that may write as a part of the run's work, such as a formatter.
  std::function<void()> before_hook;
  /// Call it, if it is set, after `before_command` if the command will run in the sandbox.
  std::function<void(const broker::NameChanges&, bool has_own_mounts)> on_sandboxed;
  /// Whether a process of exec_command lives on between calls.
  std::function<bool()> processes_run;
  /// Hears of each change that a file tool has made.
  std::function<void(const FileChange&)> after_change;
  /// Whether a specialist works in the background. It is not set in a run that has none.
  std::function<bool()> specialists_run;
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
