#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/text.hpp"
#include "net/listener.hpp"
#include "net/response.hpp"
#include "os/coroutine.hpp"

namespace zero::net {

/// "localhost", or a numeric address that only this machine can reach.
bool is_loopback_host(const std::string& host);

struct ServerLimits {
  size_t connections = 64;  ///< one more is answered 503
  Duration head = 10s;      ///< for a request's line and headers, however they trickle in
  Duration transfer = 60s;  ///< for its body, and for each write of the response
  size_t body = 64 * MiB;
};

/// One request and its response. A connection carries no more, so an idle one never holds a slot.
class ServerExchange {
 public:
  struct Connection;
  /// Reads up to the end of the headers.
  explicit ServerExchange(Connection& connection);

  std::string method() const;
  std::string target() const;
  /// Empty if absent.
  std::string header(std::string_view name) const;
  /// Nothing of it is read until this is called, so that a stranger can be turned away first.
  const std::string& body();

  void respond(int status, const Headers& headers = {}, std::string_view body = "");
  /// Starts a response whose body is whatever is then written, up to the end of the connection.
  void start_response(int status, const Headers& headers);
  void write(std::string_view bytes);
  /// Waits until `condition` holds or the client has gone.
  void await(const std::function<bool()>& condition) const;

 private:
  Connection& connection_;
};

/// An HTTP/1.1 server with a coroutine for each connection. It serves while its owner waits, and closes every
/// connection when it is destroyed.
class HttpServer {
 public:
  using Handler = std::function<void(ServerExchange&)>;
  HttpServer(const ListenAddress& address, ServerLimits limits, Handler handler);

  /// "http://127.0.0.1:PORT".
  const std::string& origin() const { return origin_; }
  /// Returns only by throwing.
  void serve_forever() const { acceptor_->await_end(); }

 private:
  std::string origin_;
  std::optional<os::Coroutine> acceptor_;
};

}  // namespace zero::net
