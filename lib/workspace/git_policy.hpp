#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "base/path.hpp"
#include "base/text.hpp"

// Which changes a command may make to a repository's config. git has dozens of settings that name a program,
// and gains more, so only those that are known to be harmless may change.
namespace zero::workspace {

/// Says whether a submodule may have its files at this value of core.worktree.
using AcceptsWorktree = std::function<bool(std::string_view value)>;

struct GitConfigChange {
  /// The other settings that were added, changed or removed, such as "core.fsmonitor".
  Strings risky;
  /// The new text, if there are none; else the nearest text in which those are as they were.
  std::string harmless_text;
};

/// A line that is anything but plain counts as risky, so git can't read a text otherwise than we do.
GitConfigChange judge_git_config(std::string_view before, std::string_view after,
                                 const AcceptsWorktree& accepts);

/// For the config of a submodule in `git_directory`: a directory that `is_writable`, and that is not git's
/// own.
AcceptsWorktree worktrees_for(const Path& git_directory, std::function<bool(const Path&)> is_writable);

}  // namespace zero::workspace
