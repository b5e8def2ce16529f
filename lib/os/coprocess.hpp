#pragma once

#include <poll.h>
#include <optional>
#include <vector>
#include "base/line_buffer.hpp"
#include "os/process.hpp"

namespace zero::os {

/// A command that runs beside us and is talked to in lines. Nothing that it does, or fails to do, blocks us.
/// To attend to several, wait_for() what they all await and then pump() each.
class Coprocess {
 public:
  /// Throws if the program can't be started. Unless it `takes_input`, its stdin is /dev/null.
  explicit Coprocess(const Command& command, size_t max_line = 64 * MiB, bool takes_input = true);

  /// If set, it gets all of its stderr as that is pumped.
  OutputHandler on_error;

  /// Queues bytes for its stdin. They are dropped if it has closed that.
  void send(std::string_view bytes);
  /// Closes its stdin once the queue is written.
  void close_input();

  void add_awaited(std::vector<pollfd>& fds) const;
  /// Does what I/O can be done without waiting. Take the lines after each call, since they pile up.
  void pump();
  /// A line of its stdout; once it has ended, also a last one with no ending. Too long a line is an Error.
  std::optional<std::string> next_line();
  /// Pumps until there is a line. Nothing if it has ended or the deadline has passed.
  std::optional<std::string> await_line(Deadline deadline);

  /// Whether its whole tree has ended, and all its output has been read.
  bool has_ended() const { return ended_; }
  /// As Process::finish.
  int finish() { return process_.finish(); }
  /// The last few KiB of its stderr.
  const std::string& last_errors() const { return errors_; }

 private:
  void write_some();
  bool read_some();

  Pipe in_;
  Pipe out_;
  Pipe err_;
  Process process_;
  std::string queue_;
  size_t written_ = 0;
  bool closing_ = false;
  bool ended_ = false;
  LineBuffer lines_;
  std::string errors_;
};

}  // namespace zero::os
