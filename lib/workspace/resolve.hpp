#pragma once

#include <optional>
#include <vector>

#include "base/path.hpp"

namespace zero::workspace {

struct Resolved {
  Path path;                  ///< with no link, "." or ".." left; it need not exist
  std::vector<Path> aliases;  ///< what the path read as when each link on the way was reached
};

/// Follows an absolute path as the kernel would, dangling links included. Throws after 40 links.
Resolved resolve(const Path& path);

/// The canonical path of a directory that the user named. If it is none, that is an Error with Exit::usage.
Path existing_directory(const Path& given);

/// The existing paths that a shell pattern matches.
std::vector<Path> expand_wildcards(const std::string& pattern);

/// The nearest directory, from the canonical `directory` upwards, that has a .git.
std::optional<Path> checkout_top(const Path& directory);

}  // namespace zero::workspace
