#pragma once

#include <string>

#include "mcp/challenge.hpp"
#include "mcp/host.hpp"
#include "mcp/server.hpp"
#include "oauth/client.hpp"

namespace zero::mcp {

/// The authorization server that guards an MCP server.
struct Authority {
  oauth::Issuer issuer;
  std::string resource;  ///< its name for the MCP server
  Strings resource_scopes;
};

/// What MCP adds to OAuth. These requests carry none of the MCP server's headers.
class OAuth {
 public:
  OAuth(const Server& server, const ClientContext& host);

  /// From the config, and for the rest from the metadata of the MCP server and then of its issuer.
  Authority discover(const Challenge& challenge);
  /// A login with no tokens yet: as the configured client, or else as one that is registered now.
  oauth::Login new_login(const Authority& authority, const Challenge& challenge,
                         const std::string& redirect_url);
  /// Trades `grant` for tokens, and puts them in `login`.
  void obtain_tokens(oauth::Login& login, net::Form grant);

 private:
  void read_resource_metadata(const Challenge& challenge, Authority& authority);
  void read_issuer_metadata(oauth::Issuer& issuer);
  void register_client(const oauth::Issuer& issuer, const std::string& redirect_url, oauth::Login& login);

  const OAuthSettings& settings_;
  net::Url server_url_;
  mask::Masker& masker_;
  oauth::Client client_;
};

}  // namespace zero::mcp
