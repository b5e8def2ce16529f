#include "mcp/oauth.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

#include "base/quotation.hpp"

namespace zero::mcp {
namespace {

using oauth::Login;
using oauth::without_final_slash;

bool covers(const net::Url& resource, const net::Url& server) {
  return resource.origin() == server.origin() &&
         (without_final_slash(server.path) + '/').starts_with(without_final_slash(resource.path) + '/');
}

}  // namespace

/// A server that is reached by HTTPS can't send us, or our secrets, anywhere in the clear.
OAuth::OAuth(const Server& server, const ClientContext& host)
    : settings_(server.oauth),
      server_url_(net::Url::parse(server.url)),
      masker_(host.masker),
      client_(host.environment,
              server_url_.scheme == "http" ? oauth::Cleartext::anywhere : oauth::Cleartext::nowhere) {}

void OAuth::read_resource_metadata(const Challenge& challenge, Authority& authority) {
  const std::string root = server_url_.origin() + "/.well-known/oauth-protected-resource";
  const Json metadata = client_.first_document(
      challenge.metadata_url.empty() ? Strings{root + without_final_slash(server_url_.path), root}
                                     : Strings{challenge.metadata_url});
  if (metadata.is_null()) return;
  authority.resource = json::text(metadata, "resource");
  // Otherwise a server could have us fetch a token for another server, and send it that token.
  if (authority.resource.empty() || !covers(net::Url::parse(authority.resource), server_url_))
    throw Error(Exit::setup,
                concat("its login is for another server: '", quotation(authority.resource), "'"));
  authority.resource_scopes = json::texts(metadata, "scopes_supported");
  const Strings issuers = json::texts(metadata, "authorization_servers");
  if (authority.issuer.url.empty() && !issuers.empty()) authority.issuer.url = issuers.front();
}

void OAuth::read_issuer_metadata(oauth::Issuer& issuer) {
  if (issuer.url.empty()) issuer.url = server_url_.origin();  // as before 2025-06-18
  const std::optional<oauth::Issuer> described = client_.discover(issuer.url);
  if (!described) {
    throw Error(
        Exit::setup,
        net::Url::parse(issuer.url).shown() +
            " publishes no OAuth metadata; set the server's oauth.issuerURL, or give it a token in headers");
  }
  issuer = *described;
}

Authority OAuth::discover(const Challenge& challenge) {
  Authority authority{.issuer = {settings_.issuer}, .resource = server_url_.shown()};
  oauth::Issuer& issuer = authority.issuer;
  const bool in_browser = settings_.grant != OAuthGrant::client_credentials;
  if (settings_.token_endpoint.empty() || (in_browser && settings_.authorization_endpoint.empty())) {
    read_resource_metadata(challenge, authority);
    // No user sees where this secret is sent, so the server may not choose the issuer: it could name itself.
    if (!in_browser && settings_.issuer.empty()) {
      throw Error(Exit::setup,
                  concat("its client secret goes only to an issuer that you name; if you trust this one, set "
                         "oauth.issuerURL to ",
                         quotation(issuer.url.empty() ? server_url_.origin() : issuer.url)));
    }
    read_issuer_metadata(issuer);
  }
  issuer.prefer({.authorization_endpoint = settings_.authorization_endpoint,
                 .token_endpoint = settings_.token_endpoint,
                 .registration_endpoint = settings_.registration_endpoint});
  if (issuer.token_endpoint.empty() || (in_browser && issuer.authorization_endpoint.empty()))
    throw Error(Exit::setup, concat(quotation(issuer.url), " lacks an endpoint that this login needs"));
  if (in_browser) client_.checked_url(issuer.authorization_endpoint);
  return authority;
}

Login OAuth::new_login(const Authority& authority, const Challenge& challenge,
                       const std::string& redirect_url) {
  const oauth::Issuer& issuer = authority.issuer;
  Login login{
      .url = server_url_.shown(),
      .resource = authority.resource,
      .issuer = issuer.url,
      .token_endpoint = issuer.token_endpoint,
      .client_id = settings_.client_id,
      .client_authentication = settings_.client_secret.empty() ? "none" : issuer.authentication_with_secret(),
      .scopes = !settings_.scopes.empty()   ? settings_.scopes
                : !challenge.scopes.empty() ? challenge.scopes
                                            : authority.resource_scopes};
  if (login.client_id.empty() && issuer.takes_metadata_urls) login.client_id = settings_.client_metadata_url;
  if (login.client_id.empty()) register_client(issuer, redirect_url, login);
  return login;
}

void OAuth::register_client(const oauth::Issuer& issuer, const std::string& redirect_url, Login& login) {
  if (issuer.registration_endpoint.empty()) {
    throw Error(Exit::setup, concat("its issuer does not support dynamic client registration; register one "
                                    "there, and set the server's oauth.clientID and oauth.callbackPort"));
  }
  const std::string method = std::ranges::count(issuer.client_authentications, "none") > 0
                                 ? "none"
                                 : issuer.authentication_with_secret();
  const Json client =
      client_.fetch("POST", issuer.registration_endpoint, {{"Content-Type", "application/json"}},
                    json::dump({{"client_name", "zero"},
                                {"application_type", "native"},
                                {"redirect_uris", Strings{redirect_url}},
                                {"grant_types", Strings{"authorization_code", "refresh_token"}},
                                {"response_types", Strings{"code"}},
                                {"token_endpoint_auth_method", method}}));
  login.client_id = json::text(client, "client_id");
  login.client_secret = json::text(client, "client_secret");
  masker_.add_secret(login.client_secret);
  const std::string& granted = json::text(client, "token_endpoint_auth_method");
  login.client_authentication = login.client_secret.empty() ? "none" : granted.empty() ? method : granted;
  if (login.client_id.empty()) throw Error(Exit::setup, "its issuer gave no client id");
}

void OAuth::obtain_tokens(Login& login, net::Form grant) {
  const std::string& secret =
      login.client_id == settings_.client_id ? settings_.client_secret : login.client_secret;
  client_.obtain_tokens(login, secret, std::move(grant));
  masker_.add_secret(login.access_token);
  masker_.add_secret(login.refresh_token);
}

}  // namespace zero::mcp
