#pragma once

#include <functional>
#include <memory>

#include "mcp/authorizer.hpp"
#include "net/http_client.hpp"
#include "net/sse.hpp"

namespace zero::mcp {

/// An HTTP status that is no success, with no reply in its body.
class HttpFailure : public Error {
 public:
  HttpFailure(int given_status, std::string_view body);
  int status;
};

/// A server's URL, and the credentials that go there and nowhere else. It sets no time limits: its callers
/// run in coroutines, which are cancelled.
class Endpoint {
 public:
  Endpoint(const Server& server, const ClientContext& host);

  const net::Url& url() const { return url_; }

  /// An interrupted renewal may lose the login, so only requests that the user waits for renew the token.
  enum class Token { renewable, as_it_is };
  /// Sends the request and hands the response to `read`. A demand for a login is thrown as LoginNeeded.
  void exchange(net::Request request, Token token, const std::function<void(net::Response&)>& read);

 private:
  net::Response& send_authorized(net::HttpClient& client, const net::Request& request, Token token);

  const Server& server_;
  const ClientContext& host_;
  net::Url url_;
  Authorizer authorizer_;
  std::unique_ptr<net::HttpClient>
      idle_;  ///< with the last connection, unless another coroutine has taken it
};

bool is_event_stream(const net::Response& response);
std::string read_body(net::Response& response, size_t limit);
/// Throws an HttpFailure unless the status is 2xx.
void require_success(net::Response& response);
/// Feeds `parser` until the stream ends or `enough` says so.
void read_events(net::Response& response, net::SseParser& parser, const std::function<bool()>& enough);

}  // namespace zero::mcp
