#pragma once

#include "base/duration.hpp"
#include "config/settings.hpp"
#include "os/environment.hpp"

namespace zero::upkeep {

/// The config's `retention`.
struct Retention {
  explicit Retention(const config::Settings& settings);

  bool is_set() const { return max_age || max_size; }

  std::optional<Duration> max_age;
  std::optional<int64_t> max_size;  ///< of sessions and run history together, on the disk
};

/// One line that tells an operator how to set it.
constexpr const char* retention_advice =
    R"(put "retention": {"maxAge": "90d", "maxSize": "1G"} in the config)";

/// Call it when a run has ended, with its session if it had one. It does nothing unless retention is set, and
/// little unless an hour has passed or the size has been reached. Faults go to `warn`.
void apply_retention(const config::Settings& settings, const os::Environment& environment,
                     const std::string& session, const config::Warn& warn);

}  // namespace zero::upkeep
