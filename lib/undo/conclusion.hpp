#pragma once

#include "session/log.hpp"
#include "workspace/workspace.hpp"

namespace zero::undo {

/// Records how the latest run left the files, as it ends.
void conclude(session::Log& log, workspace::Workspace& workspace, bool was_sandboxed);

/// Whether a run that changed files is live, or was killed before it could conclude.
bool is_unconcluded(const Path& session_folder);
void conclude_late(session::Log& log, const config::Folders& folders);

}  // namespace zero::undo
