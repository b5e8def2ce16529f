#pragma once

#include <sys/types.h>
#include <optional>
#include "base/path.hpp"
#include "os/clock.hpp"
#include "os/fd.hpp"

namespace zero::undo {

/// A fork that outlives this process by a moment, to note when it died. That tells what a killed run's last
/// command changed from what someone changed later.
class DeathStamp {
 public:
  explicit DeathStamp(const Path& directory);
  DeathStamp(const DeathStamp&) = delete;
  DeathStamp& operator=(const DeathStamp&) = delete;
  ~DeathStamp();

  /// Nothing if the fork died as well, as in a power failure.
  static std::optional<os::Time> time_of_death(const Path& directory);

 private:
  os::Fd lifeline_;
  pid_t pid_;
};

}  // namespace zero::undo
