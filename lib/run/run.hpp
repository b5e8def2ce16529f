#pragma once

#include "agent/agent.hpp"
#include "output/reporter.hpp"
#include "run/conversation_start.hpp"
#include "run/session_replay.hpp"
#include "run/task.hpp"
#include "session/recorder.hpp"
#include "undo/tracker.hpp"

namespace zero::run {

/// An agent with its records, from run_start to run_end.
class Run {
 public:
  struct Parts {
    const setup::Plan& plan;
    const setup::Setup& setup;
    output::Reporter& reporter;
    Journal& journal;
    Workbench& bench;
    const ChosenModel& model;
    const JsonSchema* schema;  ///< null if there is none
  };

  /// Opens the session. `first_task` gives it its title.
  Run(const Parts& parts, const UserMessage& first_task);

  /// Starts the run, calls `work`, and reports how that ended, even if it threw.
  Exit perform(const std::function<agent::Outcome()>& work);

  // The three kinds of work.
  agent::Outcome work_on(Task task);
  /// Takes each message as a turn that the client may cancel, until the input ends.
  agent::Outcome converse(interactive::Channel& user);
  agent::Outcome replay(SessionReplay& session);

 private:
  void settle_earlier_request(session::Log& log);
  void leave_request(agent::Outcome& outcome);
  void start();
  agent::Outcome take_turn(interactive::Channel& user);
  void record(const Event& event);
  event::RunStarted beginning();
  event::RunEnded ending(const agent::Outcome& outcome) const;
  agent::Requirements requirements();
  agent::Verification verify(bool is_baseline);
  std::vector<FileStat> changed_files();

  Parts parts_;
  const setup::Options& options_ = parts_.plan.options;
  Workbench& bench_ = parts_.bench;
  output::Broadcast& events_ = parts_.reporter.events;
  const mask::Masker& masker_ = parts_.reporter.masker;
  ConversationStart start_;
  std::optional<std::string> why_unrecorded_;
  usage::Budget budget_;
  agent::ContextWindow window_;
  agent::Agent agent_;
  std::optional<ToolCall> approved_call_;
  // These two exist if the run has a session.
  std::optional<session::Recorder> recorder_;
  std::optional<undo::Tracker> tracker_;
};

/// Tells the client what it talks to, and waits for its first message, which gives the session its title.
/// Returns nothing if the input ends first, which leaves no session behind.
std::optional<Task> await_first_message(interactive::Channel& user, const ChosenModel& model,
                                        Workbench& bench, Journal& journal);

agent::Outcome outcome_of(const std::exception& error);

}  // namespace zero::run
