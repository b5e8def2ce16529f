#pragma once

#include "broker/call.hpp"
#include "broker/rights.hpp"
#include "broker/shared_record.hpp"

namespace zero::broker {

/// git changes its config by renaming config.lock over it. For a guarded config the supervisor reads the new
/// text, and writes it if only harmless settings change. Every other rename goes on to the kernel.
CallResult rename_git_config(const Call& call, const SupervisorRights& powers, SharedRecord& record);

}  // namespace zero::broker
