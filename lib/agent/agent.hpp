#pragma once

#include <optional>
#include <string>

#include "agent/context_window.hpp"
#include "agent/loop_detector.hpp"
#include "agent/outcome.hpp"
#include "agent/requirements.hpp"
#include "agent/toolbox.hpp"
#include "protocol/model.hpp"
#include "usage/budget.hpp"

namespace zero::agent {

/// The loop: ask the model, run its calls, append the results, and repeat until it has an answer that meets
/// the requirements. A provider's failure, a spent budget and a signal leave run() as exceptions.
class Agent {
 public:
  struct Parts {
    Conversation& conversation;
    Essentials essentials;
    ContextWindow& window;
    Toolbox& toolbox;
    const usage::Budget& budget;
    const mask::Masker& masker;
    EventSink& events;
    Requirements requirements;
    int64_t max_turns;
    bool escalates_when_stuck = false;
    std::function<bool()> must_wait = [] { return false; };  ///< for a person's approval
  };

  explicit Agent(Parts parts) : parts_(std::move(parts)) {}

  /// Adds a message from zero itself to the conversation.
  void tell(std::string_view text);
  Outcome run(UserMessage task);
  /// Resumes a conversation whose task is unfinished. `news` are notes that the model gets first.
  Outcome resume(const Strings& news);
  /// The same, starting with a call that a person has approved.
  Outcome resume_with(const ToolCall& call, const Strings& news);
  /// Gives a finished conversation's answer again, if it meets this run's requirements.
  Outcome repeat_answer();

  // Compacts the conversation. Call it only between tasks.
  Outcome compact();
  /// After an exception has left run(), gives each call its result, so that the conversation can go on.
  /// Returns whether the task had been set, and was unfinished.
  bool cut_short();
  int64_t context_tokens() const { return parts_.budget.prompt_size(parts_.conversation); }

 private:
  // These give an outcome if the run is over, and nothing if the model gets another turn.
  std::optional<Outcome> take_turn();
  std::optional<Outcome> run_calls(const std::vector<ToolCall>& calls);
  std::optional<Outcome> judge(std::optional<std::string_view> said);
  std::optional<Outcome> reject(const std::string& complaint, std::string reason);
  std::optional<Outcome> send_back(const std::string& complaint, std::string reason);

  std::optional<Outcome> take_baseline();
  /// Returns whether a stronger model has taken over, which gets a fresh start.
  bool escalate(const std::string& why);

  Outcome work();
  Outcome take_turns();
  Outcome at_turn_limit();
  void ask_for_closing_account();
  Outcome success_if_proven(Outcome failure);
  Outcome weigh_obstacles(Outcome outcome);
  std::optional<Statement> statement();
  bool verify();
  bool is_proven() const;
  void append(Message message);

  Parts parts_;
  LoopDetector repeats_;
  int idle_rejections_ = 0;  ///< answers sent back since the last tool call
  int rejections_ = 0;       ///< answers of the present model that failed the schema or --verify
  std::string last_rejection_;
  std::optional<Verification> verification_;  ///< the latest since the task's baseline
  bool at_work_ = false;
};

}  // namespace zero::agent
