#pragma once

#include <deque>
#include <set>

#include "chat/markdown.hpp"
#include "chat/terminal.hpp"
#include "child/events.hpp"

namespace zero::chat {

/// Shows the events of the stream.
class Transcript {
 public:
  explicit Transcript(InlineTerminal& terminal) : terminal_(terminal) {}

  void show(const child::Event& event);
  void begin_turn() { in_turn_ = true; }
  void show_message(std::string_view text);
  void show_answer(std::string_view text);
  void show_problem(std::string_view text);
  /// Closes whatever is under way.
  void settle();
  /// What is under way: the end of an answer, or a call that runs.
  Strings unsettled() const;

 private:
  struct RunningCall {
    std::string id;
    std::string tool;
    std::string gist;
    bool is_refused = false;
  };

  void add_text(std::string_view delta);
  void show_result(const ToolResult& result);
  void show_plan(const child::PlanUpdate& plan);
  void show_end(const child::Ended& end);
  void show_note(std::string_view note);

  InlineTerminal& terminal_;
  std::optional<Markdown> answer_;
  std::deque<RunningCall> running_;
  std::set<std::string> early_warnings_;  ///< each new child gives them again
  bool in_turn_ = false;
};

}  // namespace zero::chat
