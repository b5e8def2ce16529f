#pragma once

#include <string>

#include "base/error.hpp"

namespace zero {

/// A tool call that policy forbids. The model is told, the run goes on, and the refusal is listed at its end.
class Refusal : public Error {
 public:
  /// `flag` is the option that would have allowed the call, such as "--auto low"; such a refusal makes the
  /// run's status Exit::blocked. It is empty when the user's own rule or the secret guard refused.
  explicit Refusal(const std::string& reason, std::string flag = "")
      : Error(Exit::blocked, reason), flag_(std::move(flag)) {}
  const std::string& flag() const { return flag_; }

 private:
  std::string flag_;
};

}  // namespace zero
