#pragma once

#include "undo/blobs.hpp"

namespace zero::undo {

/// What it changed to put `path` back while its displaced version went to `copy`: for each name at or beneath
/// it that differs, the displaced state as `before` and the present one as `after`. Parents come first.
std::vector<Change> displacement_of(const Path& path, const Path& copy, Blobs& blobs);

}  // namespace zero::undo
