#pragma once

#include <string>
#include <string_view>

#include "model/narrator.hpp"

namespace zero::model {

/// Some models open their text with <think>...</think>. This passes that on as reasoning, and the rest as
/// text.
class ThinkTags {
 public:
  ThinkTags(Narrator& narrator, bool enabled)
      : narrator_(narrator), state_(enabled ? State::opening : State::text) {}

  void feed(std::string_view delta);
  void finish();

 private:
  enum class State { opening, thinking, closed, text };
  /// Returns whether the state changed.
  bool step();

  Narrator& narrator_;
  State state_;
  std::string held_;
};

}  // namespace zero::model
