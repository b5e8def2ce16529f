#pragma once

#include <string>

#include "base/error.hpp"
#include "protocol/level.hpp"
#include "protocol/obstacle.hpp"

namespace zero {

/// A tool call that policy forbids. The model is told, the run goes on, and the refusal is listed at its end.
class Refusal : public Error {
 public:
  using Cause = Obstacle::Cause;

  Refusal(Cause cause, const std::string& reason, std::string flag = "")
      : Error(Exit::blocked, reason), cause_(cause), flag_(std::move(flag)) {}
  explicit Refusal(const std::string& reason, std::string flag = "")
      : Refusal(Cause::permission, reason, std::move(flag)) {}
  /// For a call that only needs a higher level, which a user who is present may grant.
  Refusal(const std::string& reason, Level needed) : Refusal(reason, flag_for(needed)) { level_ = needed; }

  Obstacle obstacle() const { return {cause_, what(), flag_}; }
  const std::string& flag() const { return flag_; }
  const std::optional<Level>& needed_level() const { return level_; }

 private:
  Cause cause_;
  std::string flag_;
  std::optional<Level> level_;
};

}  // namespace zero
