#pragma once

#include "os/fd.hpp"
#include "sandbox/layout.hpp"

namespace zero::sandbox {

/// Answers one of the calls that the filter refers to `listener`. This runs in the command's keeper, which
/// has no more privileges than the command, and is the ancestor of exactly the command's processes.
void answer_referred_call(const os::Fd& listener, const Places& places);

}  // namespace zero::sandbox
