#pragma once

#include "os/fd.hpp"
#include "sandbox/layout.hpp"

namespace zero::sandbox {

/// The first byte of a message to process 1.
enum class InitRequest : char {
  end_all,
  end_orphans,   ///< and what they started, but not a command that still runs, nor its descendants
  renew_covers,  ///< and look at /tmp afresh
  add_cover,     ///< gets no answer; a path follows, then a NUL and the stand-in's name, as Covers takes it
};

/// The life of process 1 in the sandbox's PID namespace. It reaps orphans and keeps secrets covered. It
/// answers each request on `control` with a byte, and with the reason if it failed. It exits when `control`
/// closes, upon which the kernel kills whatever is left.
[[noreturn]] void serve_as_init(const os::Fd& control, const Layout& layout, const os::Fd& tmp_overlay);

}  // namespace zero::sandbox
