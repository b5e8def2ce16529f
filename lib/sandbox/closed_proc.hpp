#pragma once

#include "sandbox/landlock.hpp"

namespace zero::sandbox {

/// Closes /proc, but for the few files about the host that ordinary programs need.
void close_proc(PathTreatments& places);

/// A second mount of it, as in a chroot, would show the arguments that are masked in the first.
void hide_other_proc_mounts(PathTreatments& places);

/// Rules to lay over a command's others, which take away only /proc. Make them in the command's own process,
/// since they name the files that it sees.
Ruleset ruleset_without_proc();

}  // namespace zero::sandbox
