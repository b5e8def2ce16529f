#pragma once

#include <unistd.h>

#include <functional>

#include "base/line_buffer.hpp"
#include "net/http_server.hpp"
#include "oauth/client.hpp"

// The ways in which a person logs in.
namespace zero::oauth {

/// Receives the address that the user must open, and the code to type there if there is one.
using Prompt = std::function<void(const std::string& url, const std::string& code)>;

/// A visit to a login page, guarded by PKCE. The browser's last address reaches us on loopback, or else as a
/// line on stdin.
class BrowserVisit {
 public:
  explicit BrowserVisit(uint16_t port);

  const std::string state;
  const std::string verifier;
  std::string redirect_url() const { return server_.origin() + "/callback"; }
  /// Sends the user to `endpoint` with `fields` and the challenge, and returns the code that comes back.
  std::string await_code(const Issuer& issuer, net::Form fields, const Prompt& prompt);

 private:
  bool take(std::string_view address);
  void greet(net::ServerExchange& visit);
  void read_pasted();

  int input_ = STDIN_FILENO;
  LineBuffer pasted_{64 * KiB};
  std::optional<net::Form> answer_;
  net::HttpServer server_;
};

/// The grant to pass to Client::obtain_tokens.
net::Form authorization_code_grant(BrowserVisit& visit, const Issuer& issuer, const Login& login,
                                   const Prompt& prompt);
/// RFC 8628, for a host that has no browser.
void log_in_by_device(Client& client, const Issuer& issuer, Login& login, const Prompt& prompt);

}  // namespace zero::oauth
