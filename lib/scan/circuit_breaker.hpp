#pragma once

#include <string>
#include <vector>

#include "base/path.hpp"
#include "os/clock.hpp"

namespace zero::scan {

/// Three failures within ten minutes keep a sidecar out of use for the next ten. Our processes are
/// short-lived, so they share the count through a file.
class CircuitBreaker {
 public:
  /// With no `file`, or one that can't be written, the count is this process's own.
  explicit CircuitBreaker(Path file) : file_(std::move(file)) {}

  /// Throws an Error that says why and until when, if the breaker is open.
  void require_closed(os::Time now);
  void count_failure(os::Time now, const std::string& reason);

 private:
  void load(os::Time now);
  void save() const;

  Path file_;
  std::vector<os::Time> failures_;  ///< the last three, oldest first
  std::string last_reason_;
};

}  // namespace zero::scan
