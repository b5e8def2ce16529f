#pragma once

#include <string>
#include <vector>

namespace zero::service {

/// A line of `zero doctor` or `zero hatch-install --verify`.
struct CheckResult {
  enum class Result {
    pass,
    note,
    unsure,  ///< a server could not say
    fail,
  };

  Result result;
  std::string name;
  std::string detail;
  std::string fix;
};

using Checks = std::vector<CheckResult>;

}  // namespace zero::service
