#pragma once

#include <cstdint>
#include <string>

namespace zero {

/// One row of a diffstat.
struct FileStat {
  enum class Kind { added, modified, deleted };

  std::string path;  ///< relative if it is in the workspace; not masked, and any bytes
  Kind kind = Kind::modified;
  int64_t added_lines = 0;
  int64_t removed_lines = 0;
  /// Its lines were not counted: it is binary, a secret, or beyond the bounds on that work.
  bool binary = false;
};

}  // namespace zero
