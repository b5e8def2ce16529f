#pragma once

#include "os/fd.hpp"
#include "sandbox/layout.hpp"

namespace zero::sandbox {

/// The first byte of a message to the sandbox's first process.
enum class InitRequest : char {
  end_all,
  end_orphans,   ///< and what they started, but not a command that still runs, nor its descendants
  renew_covers,  ///< and look at /tmp afresh
  add_cover,     ///< gets no answer; a path follows, then a NUL and the stand-in's name, as Covers takes it
};

/// The life of the sandbox's first process. It keeps secrets covered and, in a PID namespace, reaps orphans.
/// It answers each request on `control` with a byte, and with the reason if it failed. It exits when
/// `control` closes.
[[noreturn]] void serve_as_init(const os::Fd& control, const Layout& layout, const os::Fd& tmp_overlay);

}  // namespace zero::sandbox
