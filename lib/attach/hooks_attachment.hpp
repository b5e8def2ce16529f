#pragma once

#include "attach/attachment.hpp"
#include "hooks/load.hpp"
#include "hooks/runner.hpp"

namespace zero::attach {

/// Null if no hook is active. A hooks file with a fault is an Error (Exit::setup).
std::unique_ptr<Attachment> attach_hooks(const RunContext& run);

/// `workspace` is not the directory of `setup` if the run is in a worktree.
hooks::HookContext hook_host(const setup::Setup& setup, const Path& workspace);

}  // namespace zero::attach
