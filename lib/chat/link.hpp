#pragma once

#include <memory>

#include "child/exec.hpp"

namespace zero::chat {

/// How the agent is to be started. What is empty is left to `zero exec`.
struct Wishes {
  Strings arguments;  ///< passed on as they are
  std::string provider;
  std::string model;
  std::string level;
  std::optional<std::string> session;  ///< to resume; empty for the workspace's latest
};

/// What the agent said of itself.
struct Standing {
  Path folder;
  std::string provider;
  std::string model;
  std::string level;
  int64_t window = 0;
  std::vector<Strings> tools;  ///< each with its name, its effect and whether it asks
};

/// The `zero exec --interactive` that does the work. To change a setting is to end it and resume with
/// another.
class Link {
 public:
  Link(const os::Environment& environment, std::function<void(const Json&)> on_event)
      : environment_(environment), on_event_(std::move(on_event)) {}

  /// Throws what kept the agent from starting, and then the earlier wishes stay.
  void open(Wishes wishes);
  /// The next line that is sent opens it again.
  void close();
  const Wishes& wishes() const { return wishes_; }
  const Standing& standing() const { return standing_; }
  /// Empty before the first message.
  std::string session() const { return wishes_.session.value_or(""); }

  void send(Json line);
  bool is_busy() const { return busy_; }
  std::vector<pollfd> awaited() const;
  /// Hands on the events that have come. If the agent has ended by itself, this throws the reason.
  void pump();

 private:
  void take(const Json& event);

  const os::Environment& environment_;
  std::function<void(const Json&)> on_event_;
  Wishes wishes_;
  Standing standing_;
  std::unique_ptr<child::Exec> child_;
  bool ready_ = false;
  bool busy_ = false;
};

}  // namespace zero::chat
