#pragma once

#include <memory>

#include "os/coroutine.hpp"
#include "os/process.hpp"
#include "os/terminal.hpp"

namespace zero::os {

/// A running command with pipes to it and from it. Nothing that the command does, or fails to do, blocks us.
/// Bytes move only inside advance(), so give it a Coroutine if it must run beside other work.
class PipedProcess {
 public:
  struct Options {
    OutputHandler on_output;
    OutputHandler on_error;                  ///< without one, stderr joins stdout
    bool takes_input = true;                 ///< otherwise its stdin is /dev/null
    std::optional<PseudoTerminal> terminal;  ///< used in place of the pipes
  };

  /// Throws if the program can't be started.
  PipedProcess(Program command, Options options);
  ~PipedProcess();

  /// Queues bytes for its stdin. If that is closed, this drops them and returns false.
  bool send(std::string_view bytes);
  /// Closes its stdin once the queue is written.
  void close_input();
  size_t unsent() const { return queue_.size() - written_; }
  bool has_unread_input() const;

  /// Waits until there is something to read or write, and does that. Returns false at the deadline, and once
  /// the command has ended.
  bool advance(Deadline deadline = Deadline::never());
  /// As from Process::finish, once its whole tree has ended and its last output has been handed on.
  std::optional<int> status() const { return status_; }
  /// Whether it has ended, which status() tells only after advance().
  bool has_died() const;
  pid_t pid() const { return process_ ? process_->pid() : -1; }
  /// Ends it now, if it still runs, and returns its status. No coroutine runs meanwhile.
  int finish();

 private:
  struct Descriptors;
  void write_queue();
  bool read_output();

  Options options_;
  std::unique_ptr<Descriptors> fds_;
  std::optional<Process> process_;
  std::string queue_;
  size_t written_ = 0;
  bool closing_ = false;
  std::optional<int> status_;
};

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
