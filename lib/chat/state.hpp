#pragma once

#include "chat/history.hpp"
#include "chat/transcript.hpp"
#include "child/client.hpp"

namespace zero::chat {

/// What the prompt and its commands work with.
struct ChatState {
  explicit ChatState(const os::Environment& given);

  /// Starts the agent, and shows where things stand.
  void open(child::Flags flags);
  /// The same, with the end of the conversation if one is resumed.
  void open_with_recap(child::Flags flags);
  void start_turn(Json line);
  std::string status_row() const;

  const os::Environment& environment;
  config::Directories directories;
  InlineTerminal terminal;
  Transcript transcript{terminal};
  UsageMeters meters;
  std::shared_ptr<const Json> request;  ///< one that the user has yet to see
  child::InteractiveClient agent;
  bool leaves = false;

 private:
  void take(const child::Event& event);
};

}  // namespace zero::chat
