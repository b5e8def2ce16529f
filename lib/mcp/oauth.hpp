#pragma once

#include <string>

#include "base/error.hpp"
#include "base/json.hpp"
#include "mcp/challenge.hpp"
#include "mcp/host.hpp"
#include "mcp/login_store.hpp"
#include "net/form.hpp"
#include "net/http_client.hpp"

namespace zero::mcp {

/// The authorization server that guards an MCP server.
struct Authority {
  std::string issuer;
  std::string resource;  ///< its name for the MCP server
  std::string authorization_endpoint;
  std::string token_endpoint;
  std::string registration_endpoint;
  Strings client_authentications{"client_secret_basic"};
  Strings resource_scopes;
  bool has_offline_access = false;
  bool has_pkce = true;
  bool takes_metadata_urls = false;
  bool names_itself = false;  ///< in `iss`, on the way back from the browser
};

/// The token endpoint has refused, and retrying won't help.
class GrantRefused : public Error {
 public:
  using Error::Error;
};

/// The requests to an authorization server. They carry none of the MCP server's headers.
class OAuth {
 public:
  OAuth(const Server& server, const ClientContext& host);

  /// From the config, and for the rest from the metadata of the MCP server and then of its issuer.
  Authority discover(const Challenge& challenge);
  /// A login with no tokens yet: as the configured client, or else as one that is registered now.
  Login new_login(const Authority& authority, const Challenge& challenge, const std::string& redirect_url);
  /// Trades `grant` for tokens, and puts them in `login`.
  void obtain_tokens(Login& login, net::Form grant);

 private:
  Json fetch(const std::string& method, const std::string& url, net::Headers headers,
             const std::string& body);
  Json first_document(const Strings& urls);
  void read_resource_metadata(const Challenge& challenge, Authority& authority);
  void read_issuer_metadata(Authority& authority);
  void register_client(const Authority& authority, const std::string& redirect_url, Login& login);
  net::Url checked_url(const std::string& text) const;

  const OAuthSettings& settings_;
  net::Url server_url_;
  mask::Masker& masker_;
  net::HttpClient client_;
};

}  // namespace zero::mcp
