#pragma once

#include <functional>
#include <memory>
#include <string>

#include "config/settings.hpp"
#include "mcp/transport.hpp"

namespace zero::mcp {

/// Talks to one server, in whichever revision and transport that speaks. A connection that was lost is made
/// anew for the next request; a request that may have had an effect is never sent twice.
class Client {
 public:
  /// `server` must be resolved.
  Client(Server server, ClientContext host);
  ~Client();

  const Server& server() const { return server_; }
  /// For the `params` of each report of progress.
  std::function<void(const Json&)> on_progress;

  void connect();
  /// Lets the server tidy up. Without this it is simply cut off.
  void close();

  // What the server said of itself on connecting.
  const std::string& revision() const { return revision_; }
  TransportKind transport() const { return kind_; }
  const Json& greeting() const { return *greeting_; }
  bool offers(std::string_view capability) const;

  /// Every page of a list, such as the "prompts" of "prompts/list".
  Json list(const std::string& method, const std::string& key);
  /// Those that can be used. `warn` hears of the others.
  Json tools(const config::Warn& warn);
  /// `tool` is one of tools().
  Json call(const Json& tool, const Json& arguments);
  /// Gives the result, within the server's toolTimeout.
  Json request(const std::string& method, Json params, const net::Headers& headers = {});

 private:
  struct Timeout;

  void open(TransportKind kind);
  void negotiate(const Timeout& timeout);
  bool discover(const Timeout& timeout);
  void shake_hands(const Timeout& timeout);
  void ensure_connected();
  Json ask(const std::string& method, Json params, net::Headers headers, const Timeout& timeout);
  Json ask_in_session(const std::string& method, const Json& params, const net::Headers& headers,
                      const Timeout& timeout);
  void cancel(int64_t id);
  bool is_stateless() const { return revision_ == stateless_revision; }
  bool mirrors() const { return is_stateless() && kind_ == TransportKind::http; }

  Server server_;
  ClientContext host_;
  std::unique_ptr<Endpoint> endpoint_;
  TransportKind kind_;
  std::string revision_;
  std::unique_ptr<Json> greeting_;
  int64_t last_id_ = 0;
  bool is_connected_ = false;
  bool is_suspect_ = false;  ///< it let a request time out, and may be hung for good
  std::unique_ptr<Transport> transport_;
};

}  // namespace zero::mcp
