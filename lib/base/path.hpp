#pragma once

#include <filesystem>

namespace zero {

using Path = std::filesystem::path;

/// Whether `path` is `directory` or lies beneath it. Both must be absolute and normal.
inline bool is_within(const Path& path, const Path& directory) {
  const std::string& inner = path.native();
  const std::string& outer = directory.native();
  return inner.starts_with(outer) &&
         (inner.size() == outer.size() || outer.ends_with('/') || inner[outer.size()] == '/');
}

}  // namespace zero
