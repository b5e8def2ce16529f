#pragma once

#include <string>
#include <string_view>

#include "model/delta_emitter.hpp"

namespace zero::model {

/// Some models open their text with <think>...</think>. This passes that on as reasoning, and the rest as
/// text.
class ThinkTags {
 public:
  ThinkTags(DeltaEmitter& emitter, bool enabled)
      : emitter_(emitter), state_(enabled ? State::opening : State::text) {}

  void feed(std::string_view delta);
  void finish();

 private:
  enum class State { opening, thinking, closed, text };
  /// Returns whether the state changed.
  bool step();

  DeltaEmitter& emitter_;
  State state_;
  std::string held_;
};

}  // namespace zero::model
