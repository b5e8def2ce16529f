#pragma once

#include "daemon/pool.hpp"
#include "daemon/remote.hpp"
#include "os/clock.hpp"

namespace zero::daemon {

/// Fills in a run's flags, and adds to its prompt and directory, from the words of a `zero exec` command
/// line.
using ArgumentReader = std::function<void(const Strings& words, Run& run)>;

/// A connection whose client has greeted us.
struct Client {
  Channel& channel;
  int socket;
  const RemoteAccess* remote;  ///< null for a client of this host, who may do anything
};

/// Carries out the clients' commands.
class Service {
 public:
  Service(const Places& places, Pool& pool, const os::Environment& environment, ArgumentReader read_arguments)
      : places_(places), pool_(pool), environment_(environment), read_arguments_(std::move(read_arguments)) {}

  /// Answers one, to its end. An Error is for the caller to send.
  void answer(const Json& command, const Client& client);
  /// What a client of this host is told by `status`, but for the runs.
  Json identity() const;

  bool is_asked_to_stop() const { return is_asked_to_stop_; }
  /// Tells those who follow a run that it will go on later.
  void dismiss_followers() { is_closing_ = true; }

  std::string remote_address;  ///< empty if there is none

 private:
  std::shared_ptr<Run> submit(const Json& command, const Client& client);
  std::shared_ptr<Run> run_named(const Json& command, const Client& client) const;
  void follow(const Run& run, const Json& command, const Client& client) const;
  void send_patch(const Run& run, Channel& client) const;
  Json status_for(const Client& client) const;

  const Places& places_;
  Pool& pool_;
  const os::Environment& environment_;
  ArgumentReader read_arguments_;
  os::Time started_ = os::now();
  bool is_asked_to_stop_ = false;
  bool is_closing_ = false;
};

}  // namespace zero::daemon
