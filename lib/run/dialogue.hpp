#pragma once

#include "agent/agent.hpp"
#include "run/channel.hpp"
#include "run/model_setup.hpp"
#include "run/workbench.hpp"

namespace zero::run {

/// Tells the client what it talks to, and waits for its first order. Gives that order's text, masked, for the
/// session's title; or nothing if the input ends first, which leaves no session behind.
std::optional<UserMessage> open_dialogue(Channel& channel, const ChosenModel& chosen, Workbench& bench,
                                         const std::string& resumed_session);

/// The turns of `--interactive`, each of which the client may cancel.
struct Dialogue {
  Channel& channel;
  agent::Agent& agent;
  std::function<agent::Outcome(UserMessage)> work;
  /// A turn is a run in the log, so that between turns a session is as whole as between runs. The first has
  /// been opened already.
  std::function<void()> open_run;
  std::function<event::RunEnded(const agent::Outcome&)> close_run;

  /// Until the input ends. Gives the last turn's outcome.
  agent::Outcome hold() const;
};

}  // namespace zero::run
