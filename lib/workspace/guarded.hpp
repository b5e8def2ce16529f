#pragma once

#include <set>
#include <vector>

#include "base/path.hpp"

namespace zero::workspace {

/// The paths that decide which programs run later, outside any sandbox: .zero, and git's hooks and config.
/// They need not exist. A path that leads through a link is listed as the link and as its target.
struct Guarded {
  std::set<Path> paths;
  /// The same for repositories nested in a root, such as a build's downloads, which may be deleted whole.
  std::set<Path> nested_paths;
  /// Those of both that are a repository's own config, in which harmless settings may change.
  std::set<Path> git_configs;
  /// Those of both that are an .mcp.json, which git may change.
  std::set<Path> server_lists;
  /// The directories that the configs lie in, and that are git's already.
  std::set<Path> repositories;
  /// The git directories of the checkouts that the roots lie in. Committing writes there, wherever they are.
  std::set<Path> git_directories;
  /// The top directories of those checkouts.
  std::set<Path> checkouts;

  bool covers(const Path& path) const;
};

/// Whether git would take this directory for a repository's own.
bool is_git_directory(const Path& directory);

/// All arguments are canonical. `checkouts` are the directories beneath the roots that hold a .git, followed
/// by any git directories. `programs`, which need only be absolute, are guarded too.
Guarded find_guarded(const std::vector<Path>& writable_roots, const std::vector<Path>& checkouts,
                     const std::vector<Path>& programs, const Path& home);

}  // namespace zero::workspace
