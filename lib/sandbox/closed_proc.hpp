#pragma once

#include "sandbox/landlock.hpp"

namespace zero::sandbox {

/// Closes /proc, but for the few files about the host that ordinary programs need.
void close_proc(PathTreatments& places);

/// A second mount of it, as in a chroot, would show the arguments that are masked in the first.
void hide_other_proc_mounts(PathTreatments& places);

/// For rules to lay over a command's others, which take away only /proc.
PathTreatments all_but_proc();

/// Restricts the calling process by such rules.
void enforce_closed_proc(const Ruleset& ruleset);
/// The same where no supervisor can open files in /proc. What is about the host or about the calling process
/// itself stays open.
void close_other_processes();

}  // namespace zero::sandbox
