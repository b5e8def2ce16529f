#pragma once

#include <functional>

#include "base/path.hpp"
#include "os/clock.hpp"
#include "os/fd.hpp"

namespace zero::cron {

/// Rings at a time of day, when the clock is set, and when a file in `directory` has been written.
class Alarm {
 public:
  /// `ignored` names a file that the sleeper itself writes each time that it wakes.
  Alarm(const Path& directory, std::string ignored);

  void set(os::Time time);
  /// Waits until it rings or `condition` holds.
  void await(const std::function<bool()>& condition) const;
  /// Whether it has rung since the last call.
  bool has_rung();

 private:
  std::string ignored_;
  os::Fd timer_;
  os::Fd changes_;
};

}  // namespace zero::cron
