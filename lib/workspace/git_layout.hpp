#pragma once

#include <vector>

#include "base/path.hpp"
#include "base/text.hpp"
#include "workspace/git_config.hpp"

// Where git keeps things, worked out without running git, which would run what a repository tells it to.
namespace zero::workspace {

/// `path` with its links followed, as far as they can be.
Path followed(const Path& path);

/// The nearest directory at or above `directory` that holds a .git, or else "/".
Path enclosing_checkout(const Path& directory);
/// Its .git directory, or the one that its .git file names.
Path git_directory_of(const Path& checkout);
/// Where the objects and config are: another directory for a linked worktree, else the same.
Path common_directory_of(const Path& git_directory);
/// The checkout that a git directory says it serves; empty if it doesn't say.
Path checkout_of(const Path& git_directory);
/// Whether it is a git directory, and not another checkout's. A .git file can name any directory.
bool serves(const Path& git_directory, const Path& checkout);

/// The system's and the user's, weakest first.
std::vector<Path> shared_git_configs(const Path& home);
std::vector<GitSetting> settings_in(const Path& config);
/// The absolute path that a setting names, or an empty one.
Path path_in_setting(const GitSetting& setting, const Path& base, const Path& home);

}  // namespace zero::workspace
