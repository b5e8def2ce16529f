#pragma once

#include <string>

#include "base/error.hpp"
#include "base/json.hpp"
#include "net/form.hpp"
#include "net/http_client.hpp"
#include "oauth/login_store.hpp"

// OAuth 2, for MCP servers, model providers and clouds alike.
namespace zero::oauth {

/// An authorization server, as its metadata describes it.
struct Issuer {
  std::string url;
  std::string authorization_endpoint;
  std::string device_endpoint;
  std::string token_endpoint;
  std::string registration_endpoint;
  Strings client_authentications{"client_secret_basic"};
  bool has_offline_access = false;
  bool has_pkce = true;
  bool takes_metadata_urls = false;
  bool names_itself = false;  ///< in `iss`, on the way back from the browser

  /// How a client that has a secret shows it.
  std::string authentication_with_secret() const;
  /// Takes each endpoint that `configured` has in place of its own.
  void prefer(const Issuer& configured);
};

/// The server has refused, and retrying won't help.
class GrantRefused : public Error {
 public:
  GrantRefused(const std::string& message, std::string given_code)
      : Error(Exit::setup, message), code(std::move(given_code)) {}
  std::string code;  ///< OAuth's, such as "authorization_pending"
};

/// The server is there, but says that it can't serve just now.
class Outage : public Error {
 public:
  explicit Outage(const std::string& message) : Error(Exit::try_later, message) {}
};

/// Where a request may go without TLS.
enum class Cleartext { nowhere, loopback, anywhere };

/// Makes the requests to servers that hand out credentials. Each is small, and has a deadline.
class Client {
 public:
  Client(const os::Environment& environment, Cleartext cleartext, net::Timeouts timeouts = {})
      : cleartext_(cleartext), http_(environment, timeouts) {}

  /// The body of an answer with a status of 2xx. Any other is a GrantRefused, or an Outage.
  std::string fetch_text(const std::string& method, const std::string& url, net::Headers headers = {},
                         const std::string& body = "");
  Json fetch(const std::string& method, const std::string& url, net::Headers headers = {},
             const std::string& body = "");
  Json post_form(const std::string& url, const net::Form& form, net::Headers headers = {});
  /// Null if there is none.
  Json first_document(const Strings& urls);
  /// By RFC 8414, or else by OpenID's discovery. Nothing if it publishes no metadata.
  std::optional<Issuer> discover(const std::string& issuer_url);
  /// Trades `grant` for tokens, and puts them in `login`.
  void obtain_tokens(Login& login, const std::string& client_secret, net::Form grant);
  /// Throws an Error unless secrets may be sent there.
  net::Url checked_url(const std::string& text) const;

 private:
  Cleartext cleartext_;
  net::HttpClient http_;
};

/// The end of the lifetime that a token endpoint has answered with, if it named one.
std::optional<os::Time> expiry_in(const Json& tokens);
std::string without_final_slash(std::string_view url);

}  // namespace zero::oauth
