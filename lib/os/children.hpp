#pragma once

namespace zero::os {

/// Signals this process's unreaped children and their groups, whose ids can't have been reused.
void signal_children(int signal);

/// A status from waitpid(2) as a shell gives it: 128 + n for signal n.
int shell_status(int status);

}  // namespace zero::os
