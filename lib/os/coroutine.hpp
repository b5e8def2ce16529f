#pragma once

#include <functional>
#include <memory>

#include "os/wait.hpp"

namespace zero::os {

/// Runs a function beside its caller, as a stackful coroutine on the io_context. Control passes between
/// coroutines only inside a wait, so they share data without locks, and the same blocking code serves one run
/// and a server with many peers.
class Coroutine {
 public:
  /// The function starts when its creator next waits. Coroutines start in the order of their creation.
  explicit Coroutine(std::function<void()> function);
  Coroutine(const Coroutine&) = delete;
  Coroutine& operator=(const Coroutine&) = delete;
  /// Cancels the function if it still runs: its waits throw Stop until it has unwound.
  ~Coroutine();

  /// A child that another has forked then lacks its stack. Copying a thousand of those makes each fork slow.
  void leave_out_of_forks();
  bool has_ended() const;
  bool has_failed() const;
  /// Returns whether it ended by the deadline. Rethrows what the function threw.
  bool await_end(Deadline deadline = Deadline::never()) const;

  struct State;

 private:
  std::shared_ptr<State> state_;
};

/// Whether the caller runs inside a Coroutine. Only the main flow of the program reports a signal.
bool is_in_coroutine();

}  // namespace zero::os
