#pragma once

#include <cstdint>
#include <string>

namespace zero {

/// One row of a diffstat.
struct FileStat {
  enum class Kind { added, modified, deleted };

  std::string path;  ///< relative to the workspace, if it lies there
  Kind kind = Kind::modified;
  int64_t added_lines = 0;
  int64_t removed_lines = 0;
  bool binary = false;
};

}  // namespace zero
