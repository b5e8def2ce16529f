#pragma once

#include <map>
#include <memory>
#include <set>

#include "base/json.hpp"
#include "mcp/framing.hpp"
#include "os/piped_process.hpp"

namespace zero::lsp {

/// Starts the server, and hands on what it prints.
using Launch = std::function<std::shared_ptr<os::LiveProcess>(os::OutputHandler)>;

/// The server has hung, flooded or died, and has been ended.
class ServerLost : public Error {
 public:
  using Error::Error;
};

/// JSON-RPC with a language server, over its stdin and stdout. Whatever waits may throw ServerLost.
class Connection {
 public:
  using Listener = std::function<void(const std::string& method, const Json& params)>;

  /// `on_message` hears the server's notifications and requests, during any wait, and must not wait itself.
  Connection(const Launch& launch, Listener on_message);
  ~Connection();

  void notify(std::string_view method, Json params);
  /// Sends a request, and returns its id.
  int64_t send(std::string_view method, Json params);
  /// The whole reply to such a request, with its `result` or its `error`.
  Json await_reply(int64_t id, os::Deadline deadline);
  /// Returns whether `condition` came true by the deadline.
  bool await(const std::function<bool()>& condition, os::Deadline deadline);
  bool has_ended() const { return process_->status().has_value(); }

 private:
  void write(Json message);
  void receive(std::string_view bytes);
  void take(Json message);

  Listener on_message_;
  mcp::Framer framer_;
  int64_t last_id_ = 0;
  std::map<int64_t, std::unique_ptr<Json>> replies_;  ///< null until it has come
  size_t bytes_since_request_ = 0;
  size_t messages_since_request_ = 0;
  std::string fault_;
  std::shared_ptr<os::LiveProcess> process_;
  os::Coroutine watchdog_;  ///< ends a server that floods us while we do other things
};

}  // namespace zero::lsp
