#pragma once

#include "hooks/load.hpp"
#include "hooks/runner.hpp"
#include "attach/attachment.hpp"

namespace zero::attach {

/// Null if no hook is active. A hooks file with a fault is an Error (Exit::setup).
std::unique_ptr<Attachment> attach_hooks(const Site& site);

/// `workspace` is not the folder of `setup` if the run is in a worktree.
hooks::Host hook_host(const setup::Setup& setup, const Path& workspace);

}  // namespace zero::attach
