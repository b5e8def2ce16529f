#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "mcp/host.hpp"
#include "mcp/rpc.hpp"
#include "mcp/server.hpp"
#include "net/response.hpp"
#include "os/clock.hpp"

namespace zero::mcp {

class Endpoint;

/// No reply came by the deadline.
class ReplyTimeout : public Error {
 public:
  using Error::Error;
};

/// The server no longer knows our session, so it did not act on the request.
class SessionGone : public Error {
 public:
  using Error::Error;
};

/// One connection to a server. It has one request out at a time, and attends to what the server sends of its
/// own accord whenever the program waits.
class Transport {
 public:
  virtual ~Transport();

  /// Gives the result for a request of the server's, or throws an RpcError.
  std::function<Json(const Json& request)> on_request;
  /// For the `params` of each report on the request that is out.
  std::function<void(const Json& params)> on_progress;

  /// Gives the reply that has the request's id. `deadline` may be moved meanwhile.
  Json ask(const Json& request, const net::Headers& headers, const os::Deadline& deadline);
  void tell(const Json& message, os::Deadline deadline);
  /// Completes a handshake that has settled on `revision`.
  virtual void begin_session(const std::string& revision, os::Deadline deadline);
  /// Ends the connection politely, within a second. The destructor ends it at once.
  virtual void close() {}
  /// Whether the server is known not to have read all that it was sent.
  virtual bool has_unread_input() const { return false; }
  bool is_lost() const { return loss_.has_value(); }

 protected:
  Transport();
  /// May block for as long as it likes: it is cancelled when the reply has come or the time is up.
  virtual void send(const Json& message, const net::Headers& headers) = 0;
  /// What to add to the report of a failure.
  virtual std::string last_errors_text() const { return ""; }
  /// Takes a message, a batch or junk. Throws if the server floods us.
  void receive(std::string_view text);
  bool has_reply() const;
  void lose(const Error& why) { loss_ = why; }

 private:
  void take(Json message);

  int64_t awaited_id_ = -1;
  std::unique_ptr<Json> reply_;
  std::optional<Error> loss_;
  size_t messages_since_request_ = 0;
  size_t bytes_since_request_ = 0;
  std::string junk_;
};

std::unique_ptr<Transport> stdio_transport(const Server& server, const ClientContext& host);
std::unique_ptr<Transport> http_transport(Endpoint& endpoint);
/// HTTP+SSE, which came before streamable HTTP.
std::unique_ptr<Transport> sse_transport(Endpoint& endpoint);

}  // namespace zero::mcp
