#pragma once

#include "chat/link.hpp"
#include "chat/past.hpp"
#include "chat/transcript.hpp"

namespace zero::chat {

/// What the prompt and its commands work with.
struct Desk {
  explicit Desk(const os::Environment& given);
  ~Desk();

  /// Starts the agent, and shows where things stand.
  void open(Wishes wishes);
  /// The same, with the end of the conversation if one is resumed.
  void open_with_recap(Wishes wishes);
  void start_turn(Json line);
  std::string status_row() const;

  const os::Environment& environment;
  config::Folders folders;
  Terminal terminal;
  Transcript transcript{terminal};
  Gauges gauges;
  std::unique_ptr<Json> request;  ///< one that the user has yet to see
  Link link;
  bool leaves = false;

 private:
  void take(const Json& event);
};

}  // namespace zero::chat
