#pragma once

#include "undo/manifest.hpp"

namespace zero::undo {

/// Notes in a scanned manifest which contents git holds, and makes it cover exactly those ignored files that
/// git tracks. Only objects that the index names are relied on, since git may collect any other. It costs
/// nothing unless the index has changed or the scan asked for it. `scratch` is a private directory.
void consult_git_index(TreeManifest& manifest, const Path& scratch, os::Time started);

}  // namespace zero::undo
