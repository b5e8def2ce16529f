#pragma once

#include "run/workbench.hpp"
#include "session/history.hpp"
#include "session/inputs.hpp"

namespace zero::run {

/// Plays a recorded session's turns against today's tools, hooks and policy, and warns of each call whose
/// result differs.
class SessionReplay {
 public:
  SessionReplay(const session::Store& store, const setup::Options& options);

  const std::string& id() const { return id_; }
  /// The session's first task.
  UserMessage task() const;
  /// Appends it all to `conversation`. Throws an Error (Exit::failure) at the end if any result differed.
  void play(Conversation& conversation, Workbench& bench, EventSink& events);

 private:
  ToolResults play_calls(const std::vector<ToolCall>& calls, const ToolResults& recorded, Workbench& bench,
                         EventSink& events);

  std::string id_;
  Path directory_;
  session::History history_;
  std::vector<session::KeptInput> inputs_;
  size_t next_call_ = 0;  ///< as the history numbers them
  size_t calls_ = 0;
  size_t differences_ = 0;
};

}  // namespace zero::run
