#pragma once

#include <vector>

#include "base/path.hpp"

namespace zero::workspace {

struct Resolved {
  Path path;                  ///< with no link, "." or ".." left; it need not exist
  std::vector<Path> aliases;  ///< what the path read as when each link on the way was reached
};

/// Follows an absolute path as the kernel would, dangling links included. Throws after 40 links.
Resolved resolve(const Path& path);

}  // namespace zero::workspace
