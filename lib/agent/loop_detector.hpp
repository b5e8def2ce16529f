#pragma once

#include <cstddef>
#include <vector>

#include "protocol/message.hpp"

namespace zero::agent {

/// Notices a model that goes in circles: the same turn, or the same few turns, with the same results again
/// and again. Running one test after each of several different edits is no circle.
class LoopDetector {
 public:
  static constexpr size_t max_rounds = 4;

  /// Returns whether this turn completes the last repetition that is allowed.
  bool add(const std::vector<ToolCall>& calls, const ToolResults& batch);

 private:
  std::vector<size_t> turns_;  ///< a hash of each
};

}  // namespace zero::agent
