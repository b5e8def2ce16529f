#pragma once

#include "child/exec.hpp"
#include "session/store.hpp"

namespace zero::map {

/// The result so far of a run that ended to wait for approval: it still waits, or it was approved and is
/// done. Nothing if it has come to any other end, or its session is gone.
std::optional<child::RunSummary> result_after_waiting(const session::Store& sessions, const std::string& id);

}  // namespace zero::map
