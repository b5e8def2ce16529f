#pragma once

#include "sandbox/landlock.hpp"
#include "sandbox/layout.hpp"

// Brings about a layout with mounts. Call these in a new mount namespace, from inside the new PID namespace.
namespace zero::sandbox {

/// Makes everything read-only, and then mounts the writable places, /dev, /proc, /tmp and the covers.
void build_view(const Layout& layout);
/// Covers what lost its cover: the kernel drops the mount on a file that is replaced from outside.
void renew_covers(const Layout& layout);
/// Grants what the view offers. Landlock adds what mounts miss, such as writing to a FIFO.
void grant_view(const Layout& layout, const Ruleset& ruleset);

}  // namespace zero::sandbox
