#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "net/resolver.hpp"
#include "net/response.hpp"
#include "net/url.hpp"
#include "os/environment.hpp"

namespace zero::net {

struct Request {
  std::string method;
  Url url;
  Headers headers;
  std::string_view body;
  /// Whether it may be sent again if a kept connection breaks before the answer.
  bool repeatable = true;
};

/// Adds a header unless there is one of that name.
void add_default(Headers& headers, std::string_view name, std::string_view value);

/// 0 means no limit.
struct Timeouts {
  Duration connect = 30s;  ///< for each of the TCP connection, a proxy's tunnel and the TLS handshake
  Duration idle = 5min;    ///< between bytes
};

/// A connection, and the last response on it.
struct Connection {
  std::string origin;
  std::unique_ptr<Stream> stream;
  std::optional<Response> response;
};

/// Connections that outlive their clients, by a name that those agree on. Two clients with the same one must
/// take turns.
class Connections {
 public:
  std::shared_ptr<Connection> named(const std::string& name) {
    return all_.try_emplace(name, std::make_shared<Connection>()).first->second;
  }

 private:
  std::map<std::string, std::shared_ptr<Connection>> all_;
};

/// The one HTTP client. It keeps its last connection open for the next request.
class HttpClient {
 public:
  HttpClient(const os::Environment& environment, Timeouts timeouts,
             std::shared_ptr<Connection> kept = nullptr)
      : environment_(environment),
        timeouts_(timeouts),
        connection_(kept ? std::move(kept) : std::make_shared<Connection>()) {}

  /// One exchange on a new connection, with no redirect followed. The deadline covers the body, too. If there
  /// are `addresses`, one of them is dialled, also by a proxy, and the host's name is not looked up.
  Response& send_once(const Request& request, const std::vector<Address>& addresses, os::Deadline deadline);

  /// The response is valid until the next call. A redirect is followed only if it keeps the method and the
  /// origin; any other is an Error, so that no credential or body goes where the user didn't send it.
  Response& send(Request request);

 private:
  void exchange(const Request& request);
  bool can_reuse_connection(const Url& url);
  void connect(const Url& url, const std::optional<Url>& proxy);
  void reach(const Url& url, const std::optional<Url>& proxy, const std::optional<Url>& tunnel_end);
  void transmit(const Request& request, const std::optional<Url>& proxy);
  void start_tls_if_needed(const Url& url);

  const os::Environment& environment_;
  Timeouts timeouts_;
  std::shared_ptr<Connection> connection_;
  std::string& origin_ = connection_->origin;
  std::unique_ptr<Stream>& stream_ = connection_->stream;
  std::optional<Response>& response_ = connection_->response;
};

}  // namespace zero::net
