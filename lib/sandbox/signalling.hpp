#pragma once

#include <linux/seccomp.h>

#include <span>

// Keeps signals inside the sandbox where there is no PID namespace, and Landlock is too old to do it.
namespace zero::sandbox {

std::span<const int> signalling_calls();
/// Whether one of those calls is aimed at descendants of this process. Throws if it is aimed at nothing.
bool signal_stays_inside(const seccomp_notif& request);

}  // namespace zero::sandbox
