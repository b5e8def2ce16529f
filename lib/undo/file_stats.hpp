#pragma once

#include <cstdint>
#include <string>
#include <vector>
#include "base/path.hpp"

namespace zero::undo {

class Timeline;

/// A line of a diffstat.
struct FileStat {
  enum class Kind { added, modified, deleted };

  std::string path;  ///< relative if it is in the workspace; not masked, and any bytes
  Kind kind = Kind::modified;
  int64_t added_lines = 0;
  int64_t removed_lines = 0;
  /// Its lines were not counted: it is binary, a secret, or beyond the bounds on this work.
  bool binary = false;
};

/// The net changes to files and links that a session made after its record `sequence`, sorted by path.
std::vector<FileStat> file_stats(const Path& session_folder, const Timeline& timeline, int64_t sequence);

}  // namespace zero::undo
