#pragma once

#include <sys/time.h>

#include "base/duration.hpp"

// SIGINT, SIGTERM, SIGHUP and the time limit all end a command the same way: the next wait throws Stop,
// and destructors end children and remove temporary files as the stack unwinds.
namespace zero::os {

void install_signal_handlers();
/// Stops the process with Exit::budget once `limit` has passed.
void set_time_limit(Duration limit);
/// Waits call this by themselves. A long computation calls it now and then.
void throw_if_stopped();
/// Readable while a stop is pending; -1 before the handlers are installed.
int stop_fd();
/// Gives a forked child the dispositions that a new program expects.
void reset_signals_in_child();

/// Holds back the time limit, and the alarms that follow a stop, for closing work that has deadlines of its
/// own. A new signal still stops that work.
class TimeLimitPause {
 public:
  TimeLimitPause();
  TimeLimitPause(const TimeLimitPause&) = delete;
  TimeLimitPause& operator=(const TimeLimitPause&) = delete;
  ~TimeLimitPause();

 private:
  itimerval timer_{};
  bool was_pending_;
};

}  // namespace zero::os
