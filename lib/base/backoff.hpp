#pragma once

#include <algorithm>
#include <cstdint>

#include "base/duration.hpp"

namespace zero {

/// Exponential back-off: a delay that doubles with each failure, up to a limit.
struct Backoff {
  Duration first;
  Duration longest = std::chrono::days(365);
  int64_t failures = 0;

  /// The delay after this many failures in a row, counted from 1.
  Duration after(int64_t count) const {
    Duration delay = first;
    for (; count > 1 && delay > 0ms && delay < longest; --count) delay *= 2;
    return std::min(delay, longest);
  }
  /// Counts a failure, and returns the delay that follows it.
  Duration next() { return after(++failures); }
  void reset() { failures = 0; }
};

}  // namespace zero
