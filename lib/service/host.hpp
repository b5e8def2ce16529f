#pragma once

#include <optional>

#include "base/duration.hpp"
#include "base/text.hpp"
#include "os/process.hpp"

namespace zero::service {

/// Runs the programs that manage the host: with no keys, in English, and each for a limited time.
class HostPrograms {
 public:
  static constexpr Duration usual_timeout = 30s;

  HostPrograms(os::Environment keyless, Duration timeout);

  /// Nothing if there is no such program.
  std::optional<os::Captured> run(const Strings& arguments, std::string_view input = "") const;
  /// It is an Error unless the program succeeds.
  void require(const Strings& arguments, std::string_view input = "") const;

 private:
  os::Environment environment_;
  Duration timeout_;
};

}  // namespace zero::service
