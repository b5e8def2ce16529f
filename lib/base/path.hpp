#pragma once

#include <filesystem>

namespace zero {

using Path = std::filesystem::path;

/// Whether `path` is `folder` or lies beneath it. Both must be absolute and normal.
inline bool is_within(const Path& path, const Path& folder) {
  const std::string& inner = path.native();
  const std::string& outer = folder.native();
  return inner.starts_with(outer) &&
         (inner.size() == outer.size() || outer.ends_with('/') || inner[outer.size()] == '/');
}

}  // namespace zero
