#include "mcp/login.hpp"

#include <nlohmann/json.hpp>

#include "base/quotation.hpp"
#include "mcp/authorizer.hpp"
#include "mcp/client.hpp"
#include "mcp/oauth.hpp"

namespace zero::mcp {
namespace {

/// The server's response to a request with no token. Some servers allow that, and refuse only a tool call.
Challenge challenge_of(Server server, ClientContext host) {
  server.oauth.grant = OAuthGrant::when_asked;
  host.data.clear();
  Client client(server, host);
  try {
    client.tools([](const std::string&) {});
  } catch (const LoginNeeded& needed) {
    return needed.challenge;
  }
  client.close();
  return {};
}

void carry_over(const oauth::Login& earlier, const Server& server, oauth::Login& login) {
  if (earlier.issuer == login.issuer) {
    login.scopes = scope_union(scope_union(login.scopes, earlier.scopes), earlier.wanted_scopes);
  } else if (!server.oauth.client_id.empty() && server.oauth.issuer.empty()) {
    throw Error(Exit::setup, concat("it has moved to the issuer ", quotation(login.issuer),
                                    "; if oauth.clientID is meant for that, log out first"));
  }
}

}  // namespace

void log_in(const Server& server, const ClientContext& host, const oauth::Prompt& prompt) {
  const oauth::LoginStore store(host.data, "mcp", server.name);
  store.lock();  // fails now, not after the user's trouble, if the login can't be kept
  const Challenge challenge = challenge_of(server, host);
  OAuth client(server, host);
  const Authority authority = client.discover(challenge);
  if (!authority.issuer.has_pkce) {
    throw Error(Exit::setup,
                "its issuer does not announce PKCE with S256; if it has that, set the server's "
                "oauth.authorizationEndpoint and oauth.tokenEndpoint");
  }
  oauth::BrowserVisit visit(server.oauth.callback_port);
  oauth::Login login = client.new_login(authority, challenge, visit.redirect_url());
  if (const std::optional<oauth::Login> earlier = store.read(server.url)) carry_over(*earlier, server, login);
  if (authority.issuer.has_offline_access && !login.scopes.empty())
    login.scopes = scope_union(login.scopes, {"offline_access"});
  client.obtain_tokens(login, oauth::authorization_code_grant(visit, authority.issuer, login, prompt));
  const os::Lock lock = store.lock();
  store.write(login);
}

}  // namespace zero::mcp
