#pragma once

#include <optional>
#include <string>

#include "agent/context_window.hpp"

namespace zero::agent {

struct Outcome {
  Exit exit = Exit::done;
  std::string reason;
  Obstacles obstacles;  ///< those to which the status is due
};

/// The model's answer to whether a task was done despite its obstacles.
struct Statement {
  bool done;
  std::string reason;
};

/// Asks the model to say by a tool call whether the task was done all the same. Gives nothing if it makes no
/// such call. The exchange stays out of the conversation, which thus ends with the answer.
std::optional<Statement> ask_whether_done(ContextWindow& window, const Conversation& conversation,
                                          const Obstacles& obstacles);

/// Attributes a failure, or an unconfirmed success, to the obstacles. Those from the user's own rules change
/// nothing.
Outcome blame_obstacles(Outcome outcome, Obstacles obstacles);

}  // namespace zero::agent
