#pragma once

#include <vector>

#include "broker/call.hpp"

// Keeps signals inside the sandbox where there is no PID namespace, and Landlock is too old to do it.
namespace zero::broker {

/// Whether a process descends from this one. For a supervisor, those are exactly its command's processes.
bool is_descendant(int64_t pid);

std::vector<int> signalling_calls();
/// Lets one of those calls go on if it is aimed at descendants.
CallResult judge_signal(const Call& call);

/// For a call that changes how a process is scheduled. Nothing if it is another call.
std::optional<CallResult> judge_scheduling(const Call& call);

}  // namespace zero::broker
