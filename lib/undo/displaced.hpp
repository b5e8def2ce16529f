#pragma once

#include "undo/blobs.hpp"

namespace zero::undo {

/// The changes made to put `path` back, while its displaced version went to `copy`. For each name at or
/// beneath it that differs, `before` is the displaced state and `after` the present one. Parents come first.
std::vector<Change> displacement_of(const Path& path, const Path& copy, Blobs& blobs);

}  // namespace zero::undo
