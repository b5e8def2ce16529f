#pragma once

#include <condition_variable>
#include <functional>
#include <list>
#include <map>
#include <mutex>
#include <thread>
#include "base/json.hpp"
#include "base/text.hpp"
#include "os/fd.hpp"

namespace zero::test {

using HeaderMap = std::map<std::string, std::string>;

struct HttpRequest {
  std::string method;
  std::string target;
  HeaderMap headers;  ///< by their names in lower case
  std::string body;
  size_t connection;  ///< counted from 0
  size_t number = 0;  ///< of all the server's requests, from 0

  std::string header(const std::string& name) const { return headers.contains(name) ? headers.at(name) : ""; }
  Json json() const;
};

/// The server's end of one connection. Writing to a client that has gone does nothing.
class HttpConnection {
 public:
  explicit HttpConnection(os::Fd socket) : socket_(std::move(socket)) {}

  void respond(int status, std::string_view body = "", const HeaderMap& headers = {});
  /// Starts a chunked response of Server-Sent Events.
  void start_stream(const HeaderMap& headers = {});
  void send_chunk(std::string_view bytes);
  void end_stream();
  void send_raw(std::string_view bytes);
  void hang_up();
  /// Says nothing until the client hangs up or the server is destroyed.
  void stall();

 private:
  friend class HttpServer;
  bool read_request(HttpRequest& request);
  bool read_more();

  os::Fd socket_;
  std::string unread_;
};

/// An HTTP/1.1 server on loopback, with a thread for each connection. Catch2's macros are not thread-safe,
/// so a handler must not use them.
class HttpServer {
 public:
  using Handler = std::function<void(const HttpRequest&, HttpConnection&)>;
  explicit HttpServer(Handler handler, const std::string& address = "127.0.0.1");
  ~HttpServer();

  uint16_t port() const { return port_; }
  /// "http://127.0.0.1:PORT".
  const std::string& url() const { return url_; }
  std::vector<HttpRequest> requests() const;
  /// Waits until this many requests have arrived. Throws after a generous deadline.
  void await_requests(size_t count) const;

 private:
  void accept_all();
  void serve(HttpConnection& connection, size_t number);

  Handler handler_;
  os::Fd listener_;
  uint16_t port_;
  std::string url_;
  mutable std::mutex mutex_;
  mutable std::condition_variable arrived_;
  std::vector<HttpRequest> requests_;
  std::list<HttpConnection> connections_;
  std::vector<std::thread> threads_;
  std::thread acceptor_;
};

/// A loopback port that nothing listens on just now.
uint16_t free_port();

}  // namespace zero::test
