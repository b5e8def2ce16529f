#pragma once

#include <deque>

#include "child/exec.hpp"
#include "os/coroutine.hpp"

namespace zero::child {

/// A run has ended though its client had not closed it.
class EndedEarly : public Error {
 public:
  explicit EndedEarly(const RunSummary& run) : Error(run.exit, run.reason), obstacles(run.obstacles) {}
  Obstacles obstacles;
};

/// The client's side of `zero exec --interactive`. To change a setting, open it again with other flags; they
/// name the session once there is one, so the conversation goes on.
class InteractiveClient {
 public:
  InteractiveClient(const os::Environment& environment, EventHandler on_event)
      : environment_(environment), on_event_(std::move(on_event)) {}

  /// Throws the error that kept the agent from starting, in which case the earlier flags stay in effect.
  void open(Flags flags);
  /// The next line that is sent opens it again.
  void close();
  const Flags& flags() const { return flags_; }
  const Ready& ready() const { return ready_; }
  /// Empty before the first message.
  std::string session() const { return flags_.get("resume").value_or(""); }

  void send(Json line);
  bool is_busy() const { return busy_; }
  /// Events are read during any wait, and queued until dispatch() hands them on.
  bool has_events() const { return !events_.empty() || (reader_ && reader_->has_ended()); }
  /// Throws EndedEarly if the agent has ended by itself.
  void dispatch();

 private:
  void hand_on_events();

  const os::Environment& environment_;
  EventHandler on_event_;
  Flags flags_;
  Ready ready_;
  bool is_ready_ = false;
  bool busy_ = false;
  std::deque<Event> events_;
  std::optional<Exec> agent_;
  std::optional<os::Coroutine> reader_;
};

}  // namespace zero::child
