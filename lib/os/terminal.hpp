#pragma once

#include "os/fd.hpp"
#include "os/process.hpp"

namespace zero::os {

/// A new pseudo-terminal, which has nothing to do with any that the user sits at.
struct PseudoTerminal {
  /// `root` is the root directory whose /dev provides it; by default our own.
  explicit PseudoTerminal(const Fd& root = Fd());

  /// Makes its stdin the command's controlling terminal, so that Ctrl-C and /dev/tty work, and tells programs
  /// that it has no screen to draw on.
  static void adapt(Program& command);

  Fd master;
  Fd device;  ///< the command's side
};

}  // namespace zero::os
