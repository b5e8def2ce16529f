#pragma once

#include <vector>

#include "broker/call.hpp"
#include "broker/rights.hpp"
#include "broker/shared_record.hpp"

// Landlock doesn't cover modes, owners, times and extended attributes, and a filter can't read a path. So
// where no read-only mount stops them, those calls are made by the supervisor, on a file that it has opened
// and judged itself: the caller has nothing left to swap.
namespace zero::broker {

std::vector<int> metadata_calls();
/// Does what one of those calls asks, if its file is in a writable place.
CallResult change_metadata(const Call& call, const SupervisorRights& powers, SharedRecord& record);

}  // namespace zero::broker
