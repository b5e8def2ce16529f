#pragma once

#include <optional>
#include <string>

#include "os/process.hpp"
#include "os/strand.hpp"
#include "os/terminal.hpp"

namespace zero::os {

/// A command that runs on while we do other things. Its input and output move during any wait of ours, and
/// nothing that it does, or fails to do, blocks us. It ends as a Process does.
class LiveProcess {
 public:
  /// Without a terminal it gets pipes. stderr joins stdout. `on_output` must not wait.
  LiveProcess(Command command, std::optional<Terminal> terminal, OutputHandler on_output);
  LiveProcess(const LiveProcess&) = delete;
  LiveProcess& operator=(const LiveProcess&) = delete;
  ~LiveProcess() { end(); }

  /// Queues bytes for its stdin. It is an Error if that is closed.
  void send(std::string_view bytes);
  /// Closes our end of its stdin once the queue is written.
  void close_input();
  /// How much is queued.
  size_t unsent() const { return queue_.size(); }

  /// As from Process::finish, once it has ended and its last output has been handed on.
  std::optional<int> status() const { return status_; }
  /// Returns at its end or at the deadline.
  void await_end(Deadline deadline);
  /// Ends it now. No other strand gets a turn meanwhile.
  void end();

 private:
  void attend();
  void write_queue();
  size_t relay_output();

  OutputHandler on_output_;
  Fd input_;
  Fd output_;
  Fd device_;  ///< of a terminal; held so that the output doesn't end while a program has it closed
  std::optional<Process> process_;
  std::string queue_;
  bool closing_ = false;
  std::optional<int> status_;
  std::optional<Strand> attendant_;
};

}  // namespace zero::os
