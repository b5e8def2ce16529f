#pragma once

#include "setup/options.hpp"
#include "setup/setup.hpp"

namespace zero::run {

/// Makes a git worktree of the workspace's checkout, on the branch zero/NAME, or finds the one of that name.
/// Gives the workspace's counterpart in it.
Path enter_worktree(const setup::WorktreeOptions& options, const setup::Setup& setup);

}  // namespace zero::run
