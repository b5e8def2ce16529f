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

/// The model's word on a task that met obstacles.
struct Statement {
  bool done;
  std::string reason;
};

/// Asks the model to say by a tool call whether the task was done all the same. Gives nothing if it makes no
/// such call. The exchange stays out of the conversation, which thus ends with the answer.
std::optional<Statement> ask_whether_done(ContextWindow& window, const Conversation& conversation,
                                          const Obstacles& obstacles);

/// Puts a failure, or a success that nothing vouches for, down to the obstacles. Those that the user willed
/// change nothing.
Outcome blame_obstacles(Outcome outcome, Obstacles obstacles);

}  // namespace zero::agent
