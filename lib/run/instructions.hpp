#pragma once

#include <string>

#include "config/settings.hpp"
#include "workspace/workspace.hpp"

namespace zero::run {

/// The user's ZERO.md, the AGENTS.md files from the top of the git checkout down to the workspace, and the
/// workspace's ZERO.md and .zero/AGENTS.md.
std::string load_instructions(workspace::Workspace& workspace, const Path& config_directory,
                              const config::Warn& warn);

}  // namespace zero::run
