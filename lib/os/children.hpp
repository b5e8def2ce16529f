#pragma once

namespace zero::os {

/// Signals this process's unreaped children and their groups, whose ids can't have been reused.
void signal_children(int signal);

}  // namespace zero::os
