#pragma once

#include "os/coroutine.hpp"
#include "os/piped_process.hpp"

namespace zero::os {

/// A command that runs on while we do other things: its input and output move during any wait of ours.
class LiveProcess : public PipedProcess {
 public:
  /// Without a terminal it gets pipes. stderr joins stdout. `on_output` must not wait.
  LiveProcess(Program command, std::optional<PseudoTerminal> terminal, OutputHandler on_output)
      : PipedProcess(std::move(command),
                     {.on_output = std::move(on_output), .terminal = std::move(terminal)}) {}

 private:
  Coroutine attendant_{[this] {
    while (advance()) continue;
  }};
};

}  // namespace zero::os
