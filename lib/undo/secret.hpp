#pragma once

#include "workspace/workspace.hpp"

namespace zero::undo {

/// Whether the file or link at a canonical path is a secret, of which no copy may be made.
bool must_not_be_copied(workspace::Workspace& workspace, const Path& path, const os::Stat& status);

}  // namespace zero::undo
