#pragma once

#include <list>

#include "broker/programs.hpp"
#include "broker/sockets.hpp"
#include "broker/watchdog.hpp"
#include "os/clock.hpp"

namespace zero::broker {

/// Answers the calls that the filter refers. It runs in the command's subreaper, which has no more rights to
/// files than the user, and is the ancestor of exactly the command's processes. It never blocks.
class Supervisor {
 public:
  Supervisor(SupervisorRights powers, SharedRecord& record)
      : powers_(std::move(powers)), record_(record), sockets_(powers_, record), programs_(powers_, record) {
    if (powers_.bounds) watchdog_.emplace(*powers_.bounds, record);
  }

  /// Takes one call from `listener` if it `is_readable`, and tries again those that had to wait. Returns when
  /// to be called again for those.
  os::Deadline serve(const os::Fd& listener, bool is_readable);

 private:
  /// Returns whether the call is over.
  bool try_to_answer(const Call& call);
  CallResult reply_to(const Call& call);

  SupervisorRights powers_;
  SharedRecord& record_;
  Sockets sockets_;
  Programs programs_;
  std::optional<Watchdog> watchdog_;
  std::list<Call> waiting_;
  os::Deadline next_try_ = os::Deadline::never();
  bool has_begun_ = false;
};

/// Removes the shared memory and the like that a run's commands made outside any namespace.
void remove_leftovers(SharedRecord& record);

}  // namespace zero::broker
