#pragma once

#include "os/process.hpp"

// The subreaper is a small fork of this process that stands between it and each command. With
// PR_SET_CHILD_SUBREAPER, every descendant that loses its parent becomes its child, whatever session it moved
// to. When the command exits, or the lifeline closes (which the kernel does for us however we die), the
// subreaper ends them all. It signals only its own unreaped children and their groups, whose ids can't have
// been reused.
namespace zero::os {

/// The statuses that go with a reason in `start_error`, as a shell has them.
constexpr int cannot_start = 126;
constexpr int program_missing = 127;

struct SubreaperFds {
  int lifeline;     ///< read end; its end of file means "end everything"
  int ended;        ///< write end, held until the subreaper exits
  int start_error;  ///< write end; gets the reason if the command can't be started, else just closes
};

/// Call in a new fork. Exits with the command's status.
[[noreturn]] void become_subreaper(const Program& command, StandardFds standard, SubreaperFds fds);

/// Signals this process's unreaped children and their groups, whose ids can't have been reused.
void signal_children(int signal);

/// A status from waitpid(2) as a shell gives it: 128 + n for signal n.
int shell_status(int status);

}  // namespace zero::os
