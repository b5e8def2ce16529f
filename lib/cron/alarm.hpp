#pragma once

#include <functional>

#include "base/path.hpp"
#include "os/clock.hpp"
#include "os/fd.hpp"

namespace zero::cron {

/// Rings at a time of day, when the clock is set, and when a file in `directory` has been written.
class Alarm {
 public:
  explicit Alarm(const Path& directory);

  void set(os::Time time);
  /// Waits until it rings or `condition` holds.
  void await(const std::function<bool()>& condition) const;
  /// Whether it has rung since the last call.
  bool has_rung();

 private:
  os::Fd timer_;
  os::Fd changes_;
};

}  // namespace zero::cron
