#include "mcp/oauth.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

#include "base/encoding.hpp"
#include "mcp/endpoint.hpp"
#include "mcp/rpc.hpp"
#include "os/coroutine.hpp"

namespace zero::mcp {
namespace {

constexpr Duration oauth_timeout = 20s;
constexpr int64_t longest_lifetime_seconds = 10L * 365 * 24 * 3600;

Strings texts_at(const Json& object, std::string_view key) {
  Strings texts;
  for (const Json& item : json::items(object, key)) {
    if (item.is_string()) texts.push_back(item);
  }
  return texts;
}

bool has_word(const Strings& words, std::string_view word) {
  return std::ranges::find(words, word) != words.end();
}

std::string without_final_slash(std::string_view text) {
  return std::string(text.substr(0, text.find_last_not_of('/') + 1));
}

bool covers(const net::Url& resource, const net::Url& server) {
  return resource.origin() == server.origin() &&
         (without_final_slash(server.path) + '/').starts_with(without_final_slash(resource.path) + '/');
}

std::string authentication_with_secret(const Authority& authority) {
  for (const char* method : {"client_secret_basic", "client_secret_post"}) {
    if (has_word(authority.client_authentications, method)) return method;
  }
  return "none";
}

}  // namespace

OAuth::OAuth(const Server& server, const ClientContext& host)
    : settings_(server.oauth),
      server_url_(net::Url::parse(server.url)),
      masker_(host.masker),
      client_(host.environment, {}) {}

/// A server that is reached by HTTPS can't send us, or our secrets, anywhere in the clear.
net::Url OAuth::checked_url(const std::string& text) const {
  net::Url url = net::Url::parse(text);
  if (url.scheme != "https" && (url.scheme != "http" || server_url_.scheme != "http"))
    throw Error(Exit::setup, concat("its login leads to ", url.shown(), ", which is not HTTPS"));
  return url;
}

Json OAuth::fetch(const std::string& method, const std::string& url, net::Headers headers,
                  const std::string& body) {
  net::add_default(headers, "Accept", "application/json");
  const net::Request request{method, checked_url(url), std::move(headers), body, method == "GET"};
  int status = 0;
  Json document;
  const os::Coroutine fetching([&] {
    net::Response& response = client_.send(request);
    status = response.status();
    document = json::parse_or_null(read_body(response, MiB));
  });
  if (!fetching.await_end(os::Deadline::after(oauth_timeout)))
    throw Error(Exit::try_later,
                concat(request.url.shown(), " did not answer within ", format_duration(oauth_timeout)));
  if (status / 100 == 2 && document.is_object() && !document.contains("error")) return document;
  const std::string why =
      quotation(concat(json::text(document, "error"), " ", json::text(document, "error_description")));
  const std::string message =
      concat(request.url.shown(), " answered HTTP ", status, why.empty() ? "" : ": ", why);
  if (HttpFailure(status, "").exit() == Exit::try_later) throw Error(Exit::try_later, message);
  throw GrantRefused(Exit::setup, message);
}

/// Null if there is none.
Json OAuth::first_document(const Strings& urls) {
  for (const std::string& url : urls) {
    try {
      return fetch("GET", url, {}, "");
    } catch (const GrantRefused&) {
      // Not there; try the next place.
    }
  }
  return nullptr;
}

void OAuth::read_resource_metadata(const Challenge& challenge, Authority& authority) {
  const std::string root = server_url_.origin() + "/.well-known/oauth-protected-resource";
  const Json metadata = first_document(challenge.metadata_url.empty()
                                           ? Strings{root + without_final_slash(server_url_.path), root}
                                           : Strings{challenge.metadata_url});
  if (metadata.is_null()) return;
  authority.resource = json::text(metadata, "resource");
  // Otherwise a server could have us fetch a token for another server, and send it that token.
  if (authority.resource.empty() || !covers(net::Url::parse(authority.resource), server_url_))
    throw Error(Exit::setup,
                concat("its login is for another server: '", quotation(authority.resource), "'"));
  authority.resource_scopes = texts_at(metadata, "scopes_supported");
  const Strings issuers = texts_at(metadata, "authorization_servers");
  if (authority.issuer.empty() && !issuers.empty()) authority.issuer = issuers.front();
}

void OAuth::read_issuer_metadata(Authority& authority) {
  if (authority.issuer.empty()) authority.issuer = server_url_.origin();  // as before 2025-06-18
  const net::Url issuer = checked_url(authority.issuer);
  const std::string path = without_final_slash(issuer.path);
  const Json metadata =
      first_document({concat(issuer.origin(), "/.well-known/oauth-authorization-server", path),
                      concat(issuer.origin(), "/.well-known/openid-configuration", path),
                      concat(issuer.origin(), path, "/.well-known/openid-configuration")});
  if (metadata.is_null())
    throw Error(
        Exit::setup,
        concat(
            issuer.shown(),
            " publishes no OAuth metadata; set the server's oauth.issuerURL, or give it a token in headers"));
  if (without_final_slash(json::text(metadata, "issuer")) != without_final_slash(authority.issuer))
    throw Error(Exit::setup, concat("the OAuth metadata of ", issuer.shown(), " is that of another issuer"));
  authority.issuer = json::text(metadata, "issuer");
  authority.authorization_endpoint = json::text(metadata, "authorization_endpoint");
  authority.token_endpoint = json::text(metadata, "token_endpoint");
  authority.registration_endpoint = json::text(metadata, "registration_endpoint");
  if (Strings methods = texts_at(metadata, "token_endpoint_auth_methods_supported"); !methods.empty())
    authority.client_authentications = std::move(methods);
  authority.has_offline_access = has_word(texts_at(metadata, "scopes_supported"), "offline_access");
  authority.has_pkce = has_word(texts_at(metadata, "code_challenge_methods_supported"), "S256");
  authority.takes_metadata_urls = json::flag(metadata, "client_id_metadata_document_supported");
  authority.names_itself = json::flag(metadata, "authorization_response_iss_parameter_supported");
}

Authority OAuth::discover(const Challenge& challenge) {
  Authority authority{.issuer = settings_.issuer, .resource = server_url_.shown()};
  const bool in_browser = settings_.grant != OAuthGrant::client_credentials;
  if (settings_.token_endpoint.empty() || (in_browser && settings_.authorization_endpoint.empty())) {
    read_resource_metadata(challenge, authority);
    // No user sees where this secret is sent, so the server may not choose the issuer: it could name itself.
    if (!in_browser && settings_.issuer.empty()) {
      throw Error(Exit::setup,
                  concat("its client secret goes only to an issuer that you name; if you trust this one, set "
                         "oauth.issuerURL to ",
                         quotation(authority.issuer.empty() ? server_url_.origin() : authority.issuer)));
    }
    read_issuer_metadata(authority);
  }
  const auto prefer = [](const std::string& configured, std::string& found) {
    if (!configured.empty()) found = configured;
  };
  prefer(settings_.authorization_endpoint, authority.authorization_endpoint);
  prefer(settings_.token_endpoint, authority.token_endpoint);
  prefer(settings_.registration_endpoint, authority.registration_endpoint);
  if (authority.token_endpoint.empty() || (in_browser && authority.authorization_endpoint.empty()))
    throw Error(Exit::setup, concat(quotation(authority.issuer), " lacks an endpoint that this login needs"));
  if (in_browser) checked_url(authority.authorization_endpoint);
  return authority;
}

Login OAuth::new_login(const Authority& authority, const Challenge& challenge,
                       const std::string& redirect_url) {
  Login login{.url = server_url_.shown(),
              .resource = authority.resource,
              .issuer = authority.issuer,
              .token_endpoint = authority.token_endpoint,
              .client_id = settings_.client_id,
              .client_authentication =
                  settings_.client_secret.empty() ? "none" : authentication_with_secret(authority),
              .scopes = !settings_.scopes.empty()   ? settings_.scopes
                        : !challenge.scopes.empty() ? challenge.scopes
                                                    : authority.resource_scopes};
  if (login.client_id.empty() && authority.takes_metadata_urls)
    login.client_id = settings_.client_metadata_url;
  if (login.client_id.empty()) register_client(authority, redirect_url, login);
  return login;
}

void OAuth::register_client(const Authority& authority, const std::string& redirect_url, Login& login) {
  if (authority.registration_endpoint.empty()) {
    throw Error(Exit::setup, concat("its issuer does not support dynamic client registration; register one "
                                    "there, and set the server's "
                                    "oauth.clientID and oauth.callbackPort"));
  }
  const std::string method =
      has_word(authority.client_authentications, "none") ? "none" : authentication_with_secret(authority);
  const Json client = fetch("POST", authority.registration_endpoint, {{"Content-Type", "application/json"}},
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
  net::Headers headers{{"Content-Type", "application/x-www-form-urlencoded"}};
  grant["resource"] = login.resource;
  if (login.client_authentication == "client_secret_basic") {
    headers.emplace_back("Authorization", "Basic " + to_base64(concat(net::percent_encode(login.client_id),
                                                                      ":", net::percent_encode(secret))));
  } else {
    grant["client_id"] = login.client_id;
    if (login.client_authentication == "client_secret_post") grant["client_secret"] = secret;
  }
  const Json tokens = fetch("POST", login.token_endpoint, headers, net::encode_form(grant));
  if (json::text(tokens, "access_token").empty()) throw Error(Exit::setup, "its issuer gave no token");
  login.access_token = json::text(tokens, "access_token");
  if (!json::text(tokens, "refresh_token").empty()) login.refresh_token = json::text(tokens, "refresh_token");
  const int64_t lifetime = std::min(json::count(tokens, "expires_in"), longest_lifetime_seconds);
  login.expiry = lifetime > 0 ? std::optional(os::now() + std::chrono::seconds(lifetime)) : std::nullopt;
  masker_.add_secret(login.access_token);
  masker_.add_secret(login.refresh_token);
}

}  // namespace zero::mcp
