#pragma once

#include <string>
#include <string_view>

#include "protocol/event.hpp"

namespace zero::model {

/// Emits the deltas of one turn, over all its attempts, so that a retry shows nothing twice: text that
/// repeats what an earlier attempt showed is passed over, and text that differs comes after a TextDiscarded.
class DeltaEmitter {
 public:
  explicit DeltaEmitter(EventSink& events) : events_(events) {}

  void start_attempt();
  void say(std::string_view delta);
  void think(std::string_view delta);
  /// What this attempt has said.
  std::string_view text() const { return std::string_view(shown_).substr(0, said_); }
  /// Ends the turn and gives its text.
  std::string finish();

 private:
  void start_over();

  EventSink& events_;
  std::string shown_;
  size_t said_ = 0;
  bool has_thought_ = false;
  bool thoughts_are_repeats_ = false;
};

}  // namespace zero::model
