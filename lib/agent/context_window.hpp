#pragma once

#include "agent/compaction_plan.hpp"
#include "base/path.hpp"
#include "mask/masker.hpp"
#include "usage/budget.hpp"

namespace zero::agent {

/// Gets the model's next turn, and makes room when the conversation is about to fill the window or the
/// provider says that it has. It first moves old tool results to a file, which is free, and only then pays
/// for a summary.
class ContextWindow {
 public:
  /// Keeps a text where the model can read it, and returns its path.
  using Archive = std::function<Path(std::string_view text)>;

  ContextWindow(Model& model, usage::Budget& budget, const mask::Masker& masker, EventSink& events,
                Archive archive)
      : model_(model), budget_(budget), masker_(masker), events_(events), archive_(std::move(archive)) {}

  /// Each request pays for the whole prompt, so from this many tokens up it is worth eliding in a window of
  /// any size.
  static constexpr int64_t costly_prompt = 150'000;
  /// The largest prompt that is sent as it is.
  static int64_t fullest(int64_t window) { return window / 5 * 4; }

  /// An answer should fit `answer_schema`, unless that is null.
  Reply complete(Conversation& conversation, const Essentials& essentials, const Json* answer_schema);
  /// Compacts the conversation even if it still fits. Returns whether that freed enough to be worth doing.
  bool compact_now(Conversation& conversation, const Essentials& essentials);
  /// Makes a side request. It is paid for like any turn, but its text is not shown.
  Reply ask_aside(const Conversation& request);
  void begin_task();
  bool escalate(std::string_view why) { return model_.escalate(why, events_); }

 private:
  /// Takes on the window of the model that is now in charge. Returns whether that is another.
  bool follow_model();
  /// Returns whether that freed enough to be worth doing.
  bool elide(Conversation& conversation);
  /// Returns whether compacting freed enough to be worth doing.
  bool compact(Conversation& conversation, const Essentials& essentials, int64_t target = INT64_MAX);
  std::optional<std::string> ask_for_notes(const Conversation& request);

  Model& model_;
  int64_t model_window_ = model_.window();
  int64_t tokens_ = model_window_;  ///< lowered when the provider turns out to take less
  usage::Budget& budget_;
  const mask::Masker& masker_;
  EventSink& events_;
  Archive archive_;
  int compactions_ = 0;
};

}  // namespace zero::agent
