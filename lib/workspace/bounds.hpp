#pragma once

#include <vector>

#include "base/path.hpp"

namespace zero::workspace {

/// What the user opened to a run, and closed. Relative paths are taken from `directory`.
struct Bounds {
  Path directory;
  std::vector<Path> writable;
  std::vector<Path> readable;
  std::vector<Path> allowed_secrets;  ///< as PathSet takes them
  std::vector<Path> protected_paths;  ///< the same; these may be read and not changed
  std::vector<Path> listed_secrets;   ///< the same; these are candidates whatever their names
  std::vector<Path> credentials;      ///< zero's own; relative ones start in the current directory
  /// Whether the home directory and the host are searched for secrets too, as they must be where tools run.
  bool covers_host = true;
};

}  // namespace zero::workspace
