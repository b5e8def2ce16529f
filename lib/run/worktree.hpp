#pragma once

#include "run/options.hpp"
#include "run/setup.hpp"

namespace zero::run {

/// Makes a git worktree of the workspace's checkout, on the branch zero/NAME, or finds the one of that name.
/// Gives the workspace's counterpart in it.
Path enter_worktree(const WorktreeOptions& options, const Setup& setup);

}  // namespace zero::run
