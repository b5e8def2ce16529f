#pragma once

#include "child/events.hpp"
#include "child/flags.hpp"
#include "child/workers.hpp"

// Whatever needs an agent starts this same binary as `zero exec -o stream-json`, through here.
namespace zero::child {

struct ExecLaunch {
  Flags flags;
  os::Environment environment;
  Path directory;
  /// All of its stdin, unless it is interactive. A prompt belongs here: arguments show in process listings.
  std::string input;
  Workers* workers = nullptr;  ///< if set, one of them does the run, in their environment
};

/// The result of a run.
struct RunSummary {
  Exit exit = Exit::failure;
  std::string reason;      ///< empty on success
  std::string session_id;  ///< empty if it never started, or is not recorded
  std::string answer;
  Tokens tokens;
  std::optional<Money> cost;  ///< unknown for a model with no price
  Obstacles obstacles;        ///< those to which its status is due
  pid_t pid = 0;
};

/// A run in a child process, which ends with this object. To attend to several, give each a coroutine.
class Exec {
 public:
  explicit Exec(const ExecLaunch& launch, EventHandler on_event = {});

  /// Hands on its events until it ends.
  const RunSummary& wait();
  /// Ends it as SIGTERM does.
  const RunSummary& stop();
  /// So far; complete once it has ended.
  const RunSummary& summary() const { return summary_; }
  os::PipedProcess& process() { return *process_; }

 private:
  void take(const Event& event);

  Workers* workers_;
  Workers::Busy process_;
  EventHandler on_event_;
  RunSummary summary_;
  std::optional<Exit> announced_;
};

}  // namespace zero::child
