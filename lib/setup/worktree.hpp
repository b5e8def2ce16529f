#pragma once

#include "setup/options.hpp"
#include "setup/setup.hpp"

namespace zero::setup {

/// Makes a git worktree of the checkout that holds `start`, on the branch zero/NAME, or finds the one of that
/// name. Gives the counterpart of `start` in it.
Path enter_worktree(const WorktreeOptions& options, const Path& start, const Setup& setup);

}  // namespace zero::setup
