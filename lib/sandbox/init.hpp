#pragma once

#include "os/fd.hpp"
#include "sandbox/layout.hpp"

namespace zero::sandbox {

/// The life of process 1 in the sandbox's PID namespace. It reaps orphans and keeps secrets covered. It
/// answers each byte on `control` once it has ended all other processes, and exits when `control` closes,
/// upon which the kernel kills whatever is left.
[[noreturn]] void serve_as_init(const os::Fd& control, const Layout& layout);

}  // namespace zero::sandbox
