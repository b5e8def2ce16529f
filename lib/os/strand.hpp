#pragma once

#include <poll.h>

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "os/clock.hpp"

namespace zero::os {

/// A function that runs beside its caller, for blocking code that must attend to several peers. Strands take
/// turns and change over only inside a wait, so they share data without locks.
class Strand {
 public:
  /// Strands get their first turn in the order in which they were made.
  explicit Strand(std::function<void()> function);
  Strand(const Strand&) = delete;
  Strand& operator=(const Strand&) = delete;
  /// If the function still runs, its waits throw Stop until it has unwound.
  ~Strand();

  bool has_ended() const;
  bool has_failed() const;
  /// Whether it ended by the deadline. What the function threw is thrown here.
  bool await_end(Deadline deadline) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Waits until another strand has made `condition` true, or one of `fds` is ready. False at the deadline.
bool wait_until(const std::function<bool()>& condition, Deadline deadline, std::vector<pollfd> fds = {});

/// Whether the caller is inside a Strand's function. Signals are left to the program's own line of work.
bool is_in_strand();
/// poll(2), during which the others have their turn. For wait_for(), which all else should call.
int poll_in_turn(std::span<pollfd> fds, int timeout);

}  // namespace zero::os
