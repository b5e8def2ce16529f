#pragma once

#include <vector>

#include "broker/call.hpp"
#include "broker/shared_record.hpp"

// System V shared memory, semaphores and queues where there is no IPC namespace: a run may make its own and
// use those, and the host's seem not to exist.
namespace zero::broker {

std::vector<int> ipc_calls();
CallResult answer_ipc_call(const Call& call, SharedRecord& record);
/// Removes what the run's commands left, as the end of a namespace would.
void remove_own_ipc(const SharedRecord& record);

}  // namespace zero::broker
