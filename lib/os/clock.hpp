#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "base/duration.hpp"

namespace zero::os {

/// A moment on the monotonic clock by which a wait must end.
class Deadline {
 public:
  static Deadline never() { return Deadline(Clock::time_point::max()); }
  static Deadline after(Duration duration) { return Deadline(Clock::now() + duration); }
  /// For settings in which 0 stands for "no limit".
  static Deadline after_unless_zero(Duration limit) { return limit == 0ms ? never() : after(limit); }

  Deadline or_sooner(Deadline other) const { return other.when_ < when_ ? other : *this; }
  bool passed() const { return Clock::now() >= when_; }
  /// The time left as poll(2) takes it.
  int poll_timeout() const;

 private:
  using Clock = std::chrono::steady_clock;
  explicit Deadline(Clock::time_point when) : when_(when) {}
  Clock::time_point when_;
};

using Time = std::chrono::system_clock::time_point;

Time now();
/// In UTC, with strftime's conversions.
std::string format_time(Time time, const char* format);
/// "2026-12-31T07:51:30.123456Z".
std::string rfc3339(Time time);
/// With or without a fraction of a second, and with Z or an offset. Years run from 1970 to 2200.
std::optional<Time> parse_rfc3339(std::string_view text);
/// "Thu, 31 Dec 2026 07:51:30 GMT".
std::optional<Time> parse_http_date(const std::string& text);

}  // namespace zero::os
