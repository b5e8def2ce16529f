#pragma once

#include <functional>
#include "base/error.hpp"
#include "base/json.hpp"
#include "os/coprocess.hpp"
#include "protocol/money.hpp"
#include "protocol/obstacle.hpp"

namespace zero::child {

// Whatever needs an agent starts this same binary as `zero exec -o stream-json`, through here.

struct Launch {
  Strings arguments;  ///< for `zero exec`, without -o
  os::Environment environment;
  Path folder;
  /// All of its stdin, unless `converses`. A prompt belongs here: arguments show in process listings.
  std::string input;
  bool converses = false;
};

/// What a run came to.
struct Summary {
  Exit exit = Exit::failure;
  std::string reason;      ///< empty on success
  std::string session_id;  ///< empty if it never started, or is not recorded
  std::string answer;
  int64_t tokens = 0;
  std::optional<Money> cost;  ///< unknown for a model with no price
  Obstacles obstacles;        ///< those to which its status is due
};

/// A run in a child process. It ends with this object. To attend to several, wait_for() what they all await
/// and then pump() each.
class Exec {
 public:
  explicit Exec(const Launch& launch);

  std::function<void(const Json& event)> on_event;

  void add_awaited(std::vector<pollfd>& fds) const { process_.add_awaited(fds); }
  /// Takes the events that have come, without waiting.
  void pump();
  bool has_ended() const { return process_.has_ended(); }
  /// For a run that converses.
  void send(const Json& line);
  void close_input() { process_.close_input(); }

  /// So far; complete once it has ended.
  const Summary& summary() const { return summary_; }
  const Summary& wait();
  /// Ends it as SIGTERM does.
  const Summary& stop();

 private:
  void take(const Json& event);
  void conclude();

  os::Coprocess process_;
  Summary summary_;
  std::optional<Exit> announced_;
};

}  // namespace zero::child
