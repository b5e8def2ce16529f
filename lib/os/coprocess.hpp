#pragma once

#include "base/line_buffer.hpp"
#include "os/piped_process.hpp"

namespace zero::os {

/// A command that is talked to in lines.
class Coprocess : public PipedProcess {
 public:
  explicit Coprocess(const Program& command, size_t max_line = 64 * MiB, bool takes_input = true);

  /// The next line of its stdout, of which the last needs no ending. Returns nothing at the deadline, and
  /// once it has ended and no line is left. Too long a line is an Error.
  std::optional<std::string> await_line(Deadline deadline = Deadline::never());
  bool has_ended() const { return status().has_value(); }
  /// The last few KiB of its stderr.
  const std::string& last_errors() const { return errors_; }

 private:
  LineBuffer lines_;
  std::string errors_;
};

}  // namespace zero::os
