#pragma once

#include "os/fd.hpp"
#include "sandbox/layout.hpp"

namespace zero::sandbox {

/// What process 1 is asked to end.
enum class Leftovers : char {
  all,
  orphans,  ///< and what they started, but not a command that still runs, nor its descendants
};

/// The life of process 1 in the sandbox's PID namespace. It reaps orphans and keeps secrets covered. It
/// answers each Leftovers on `control` once it has ended those, and exits when `control` closes,
/// upon which the kernel kills whatever is left.
[[noreturn]] void serve_as_init(const os::Fd& control, const Layout& layout);

}  // namespace zero::sandbox
