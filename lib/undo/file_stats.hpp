#pragma once

#include <cstdint>
#include <vector>
#include "base/path.hpp"
#include "protocol/file_stat.hpp"

namespace zero::undo {

class Timeline;

/// The net changes to files and links that a session made after its record `sequence`, sorted by path.
std::vector<FileStat> file_stats(const Path& session_directory, const Timeline& timeline, int64_t sequence);

}  // namespace zero::undo
