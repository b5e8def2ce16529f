#pragma once

#include <functional>

#include "daemon/frames.hpp"
#include "daemon/places.hpp"

namespace zero::daemon {

struct RemoteServer {
  std::string address;  ///< HOST:PORT
  std::string token;
  Path ca_file;             ///< takes the place of the system's authorities
  std::string server_name;  ///< that the certificate must have, if not the address's
};

class NotRunning : public Error {
 public:
  NotRunning() : Error(Exit::setup, "no daemon is running; start it with zero daemon start") {}
};

/// The way to one daemon. What the daemon refuses is an Error with the status that it gave.
class DaemonClient {
 public:
  DaemonClient(std::optional<RemoteServer> remote, const os::Environment& environment)
      : remote_(std::move(remote)), environment_(environment) {}

  /// Sends a command, and returns the first reply.
  Json ask(const Json& command) const;
  /// Sends `run` or `attach`, and hands on each line once, until the run ends. A lost connection is made anew
  /// for a while, so the daemon may be restarted meanwhile. A run that has failed is an Error with its
  /// status.
  void follow(Json command, const std::function<void(std::string_view line)>& take) const;
  void fetch(const std::string& run, const std::function<void(std::string_view bytes)>& take) const;
  /// A connection that has been let in for `mode`.
  Channel dial(std::string_view mode) const;

 private:
  Channel send(const Json& command) const;

  std::optional<RemoteServer> remote_;
  const os::Environment& environment_;
};

/// Starts `zero daemon WORDS` apart from this process and its terminal, and returns the status of the daemon
/// that then answers.
Json start_in_background(const Strings& words, const os::Environment& environment);
/// Returns once it has ended, or false if none was running.
bool stop_daemon(const os::Environment& environment);

}  // namespace zero::daemon
