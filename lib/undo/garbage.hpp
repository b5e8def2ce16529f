#pragma once

#include "base/path.hpp"

// These pass over a store that another process is using or that can't be read, since a later call gets to it.
// `data` is $DATA.
namespace zero::undo {

/// Removes all that no session needs from $DATA/undo: pins, copies, shared blobs, activities and abandoned
/// stores.
void collect_garbage(const Path& data);
/// Cheap enough for every run. It tidies the stores that are marked for it, and collects all once an hour.
void collect_due_garbage(const Path& data);

}  // namespace zero::undo
