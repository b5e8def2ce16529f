#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "base/duration.hpp"
#include "workspace/workspace.hpp"

namespace zero::workspace {

struct WalkEntry {
  const Location& location;
  std::string_view relative;  ///< to the directory where the walk began
  os::EntryType type;
  const os::Fd& parent;
};

struct WalkOptions {
  size_t max_depth = 128;
  bool honour_gitignore = true;       ///< leave out what git ignores, which is never a tracked file
  size_t max_in_directory = 100'000;  ///< a directory's names are held in memory, to be sorted
  Duration max_time = 10s;
};

struct WalkReport {
  size_t seen = 0;
  size_t unreadable_directories = 0;
  bool hit_bound = false;  ///< a directory was too large or time ran out, so there is more than was seen
};

/// Visits what is beneath a directory, depth first in name order, until `visit` returns false. It follows no
/// link, and enters neither .git nor a closed directory.
WalkReport walk(Workspace& workspace, const Location& start, const WalkOptions& options,
                const std::function<bool(const WalkEntry&)>& visit);

}  // namespace zero::workspace
