#pragma once

#include "sandbox/landlock.hpp"
#include "sandbox/layout.hpp"

// Brings about a layout with mounts. Call these in a new mount namespace, from inside the new PID namespace.
namespace zero::sandbox {

/// Makes everything read-only, and then mounts the writable places, the caches, /dev, /proc and /tmp. Gives
/// the overlay on /tmp, if there is one.
os::Fd build_view(const Layout& layout);
/// Grants what the view offers. Landlock adds what mounts miss, such as writing to a FIFO.
void grant_view(const Layout& layout, const Ruleset& ruleset);

}  // namespace zero::sandbox
