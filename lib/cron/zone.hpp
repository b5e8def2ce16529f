#pragma once

#include <chrono>
#include <string>

#include "os/environment.hpp"

namespace zero::cron {

/// Schedules count in whole seconds.
using Instant = std::chrono::sys_seconds;
/// What a clock on the wall reads.
using WallTime = std::chrono::local_seconds;

/// A time zone of the host's database. The C library does the reading, so asking for an offset sets this
/// process's TZ.
class Zone {
 public:
  /// "Europe/Berlin"; "UTC", which needs no database; or "Local", for /etc/localtime. Any other name is an
  /// Error with Exit::usage.
  explicit Zone(std::string name);
  /// The zone that TZ names, or else the host's.
  static Zone here(const os::Environment& environment);

  const std::string& name() const { return name_; }
  std::chrono::seconds offset_at(Instant instant) const;

  struct Occurrence {
    Instant first;
    Instant last;  ///< later than `first` in an hour that is repeated
    bool skipped;  ///< the clock jumps over it, and both are the moment of the jump
  };
  Occurrence when_it_reads(WallTime wall) const;

  /// "2026-11-01T01:30:00-04:00".
  std::string rfc3339(Instant instant) const;

 private:
  std::string name_;
  std::string tz_;  ///< the value of TZ that selects it
};

}  // namespace zero::cron
