#pragma once

#include "agent/compaction_plan.hpp"
#include "mask/masker.hpp"
#include "usage/budget.hpp"

namespace zero::agent {

/// Gets the model's next turn, and compacts the conversation when it is about to fill the window or the
/// provider says that it has.
class ContextWindow {
 public:
  ContextWindow(int64_t tokens, Model& model, usage::Budget& budget, const mask::Masker& masker,
                EventSink& events)
      : tokens_(tokens), model_(model), budget_(budget), masker_(masker), events_(events) {}

  Reply complete(Conversation& conversation, const Essentials& essentials);
  /// Compacts the conversation even if it still fits. Returns whether that freed enough to be worth doing.
  bool compact_now(Conversation& conversation, const Essentials& essentials);
  /// Makes a side request. It is paid for like any turn, but its text is not shown.
  Reply ask_aside(const Conversation& request);
  void begin_task() { compactions_ = 0; }

 private:
  /// Returns whether compacting freed enough to be worth doing.
  bool compact(Conversation& conversation, const Essentials& essentials, int64_t target = INT64_MAX);
  std::optional<std::string> ask_for_notes(const std::string& transcript);

  int64_t tokens_;  ///< lowered when the provider turns out to take less
  Model& model_;
  usage::Budget& budget_;
  const mask::Masker& masker_;
  EventSink& events_;
  int compactions_ = 0;
};

}  // namespace zero::agent
