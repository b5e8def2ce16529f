#pragma once

#include "undo/comparison.hpp"

namespace zero::undo {

/// The baselines of a run of zero 0.10 that was killed. It kept manifest.jsonl and pack in the session's
/// snapshot directory, and had no stores. There are none if there are no such files.
std::vector<RootBaseline> read_old_snapshot(const Path& snapshot_directory);

}  // namespace zero::undo
