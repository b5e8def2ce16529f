#include "mcp/authorizer.hpp"

#include "mcp/oauth.hpp"
#include "mcp/rpc.hpp"

namespace zero::mcp {
namespace {

constexpr Duration expiry_margin = 30s;

}  // namespace

LoginNeeded::LoginNeeded(const Server& server, std::string_view why, Challenge given_challenge)
    : Error(Exit::setup, concat(why, "; run: zero mcp oauth login ", server.name)),
      challenge(std::move(given_challenge)) {}

Authorizer::Authorizer(const Server& server, const ClientContext& host)
    : server_(server), host_(host), store_(host.data, "mcp", server.name) {
  if (server.oauth.grant != OAuthGrant::client_credentials) load();
}

void Authorizer::load() {
  login_ = store_.read(server_.url);
  if (!login_) return;
  for (const std::string& secret : {login_->access_token, login_->refresh_token, login_->client_secret})
    host_.masker.add_secret(secret);
}

void Authorizer::renew_if_due() {
  if (!login_ && server_.oauth.grant == OAuthGrant::authorization_code) give_up({});
  if (!login_ || !login_->expires_within(expiry_margin)) return;
  if (server_.oauth.grant == OAuthGrant::client_credentials) return sign_in_as_client();
  refresh(access_token());
}

bool Authorizer::meet(const Challenge& challenge, const std::string& sent) {
  if (server_.oauth.grant != OAuthGrant::client_credentials)
    return !challenge.wants_more_scope() && refresh(sent);
  if (!login_) {
    OAuth client(server_, host_);
    login_ = client.new_login(client.discover(challenge), challenge, "");
  }
  if (challenge.wants_more_scope()) login_->scopes = scope_union(login_->scopes, challenge.scopes);
  sign_in_as_client();
  return true;
}

/// Its tokens are not stored, since the config can always get another.
void Authorizer::sign_in_as_client() {
  oauth::Login& login = login_.value();
  OAuth(server_, host_)
      .obtain_tokens(login, {{"grant_type", "client_credentials"}, {"scope", join(login.scopes, " ")}});
}

bool Authorizer::refresh(const std::string& stale) {
  if (!store_.read(server_.url)) return false;
  const os::Lock lock = store_.lock();
  load();
  if (login_ && login_->access_token != stale && !login_->expires_within(0s))
    return true;  // another run did it
  if (!login_ || login_->refresh_token.empty()) return false;
  try {
    OAuth(server_, host_)
        .obtain_tokens(*login_, {{"grant_type", "refresh_token"}, {"refresh_token", login_->refresh_token}});
  } catch (const oauth::GrantRefused&) {
    return false;
  }
  store_.write(*login_);
  return true;
}

void Authorizer::give_up(const Challenge& challenge) {
  if (server_.oauth.grant == OAuthGrant::client_credentials)
    throw Error(Exit::setup, concat("it refuses the token of the client ", server_.oauth.client_id));
  if (!login_ || !challenge.wants_more_scope())
    throw LoginNeeded(server_, login_ ? "it no longer takes the login" : "it wants a login", challenge);
  const std::string wanted = quotation(join(challenge.scopes, " "));
  if (scope_union(login_->scopes, challenge.scopes) == login_->scopes)
    throw Error(Exit::setup,
                concat("it wants the scope '", wanted, "', which the login asked for and did not get"));
  const os::Lock lock = store_.lock();
  if (std::optional<oauth::Login> stored = store_.read(server_.url)) {
    stored->wanted_scopes = scope_union(stored->wanted_scopes, challenge.scopes);
    store_.write(*stored);
  }
  throw LoginNeeded(server_, concat("it wants the scope '", wanted, "' too"), challenge);
}

}  // namespace zero::mcp
