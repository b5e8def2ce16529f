#include "credential/provider_login.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

#include "base/ascii.hpp"
#include "config/directories.hpp"
#include "credential/token_cache.hpp"

namespace zero::credential {
namespace {

/// How a provider's login is set up. A variable beats the config.
class LoginSettings {
 public:
  LoginSettings(const std::string& provider, const config::Settings& settings,
                const os::Environment& environment)
      : provider_(provider), settings_(settings), environment_(environment) {}

  std::string variable_for(std::string_view ending) const {
    std::string name = provider_;
    for (char& c : name) c = ascii::is_alnum(c) ? static_cast<char>(std::toupper(c)) : '_';
    return concat("ZERO_OAUTH_", name, "_", ending);
  }
  std::string variable(std::string_view ending) const { return environment_.get(variable_for(ending)); }
  template <typename Type>
  Type setting(std::string_view key) const {
    return settings_.get<Type>(config::Section::providers, provider_, concat("oauth.", key)).value_or(Type());
  }
  std::string text(std::string_view ending, std::string_view key) const {
    return variable(ending).empty() ? setting<std::string>(key) : variable(ending);
  }
  Error lacks(std::string_view what, std::string_view ending, std::string_view key) const {
    return {Exit::setup, concat("the login to ", provider_, " has no ", what, "; set ", variable_for(ending),
                                ", or its oauth.", key, " in the config")};
  }

 private:
  const std::string& provider_;
  const config::Settings& settings_;
  const os::Environment& environment_;
};

oauth::Issuer issuer_of(const LoginSettings& settings, bool by_device, oauth::Client& client) {
  const oauth::Issuer configured{
      .url = settings.text("ISSUER_URL", "issuerURL"),
      .authorization_endpoint = settings.text("AUTHORIZE_URL", "authorizationEndpoint"),
      .device_endpoint = settings.text("DEVICE_URL", "deviceEndpoint"),
      .token_endpoint = settings.text("TOKEN_URL", "tokenEndpoint")};
  const auto start = by_device ? &oauth::Issuer::device_endpoint : &oauth::Issuer::authorization_endpoint;
  oauth::Issuer issuer = configured;
  if ((issuer.*start).empty() || issuer.token_endpoint.empty()) {
    if (issuer.url.empty()) throw settings.lacks("issuer", "ISSUER_URL", "issuerURL");
    issuer = client.discover(issuer.url).value_or(configured);
    issuer.prefer(configured);
  }
  if (issuer.token_endpoint.empty())
    throw settings.lacks("endpoint for tokens", "TOKEN_URL", "tokenEndpoint");
  if ((issuer.*start).empty()) {
    throw by_device ? settings.lacks("endpoint for devices", "DEVICE_URL", "deviceEndpoint")
                    : settings.lacks("page", "AUTHORIZE_URL", "authorizationEndpoint");
  }
  client.checked_url(issuer.*start);
  client.checked_url(issuer.token_endpoint);
  return issuer;
}

ProviderKey key_of(const oauth::Login& login) {
  ProviderKey key{.value = login.access_token,
                  .kind = ProviderKey::Kind::bearer,
                  .expiry = login.expiry,
                  .is_renewable = !login.refresh_token.empty()};
  if (login.expiry)
    key.renewal =
        key.is_renewable ? renewal_time(login.issued.value_or(os::Time()), *login.expiry) : login.expiry;
  return key;
}

}  // namespace

ProviderLogin::ProviderLogin(const config::Provider& provider, const os::Environment& environment)
    : name_(provider.name),
      origin_(provider.base_url.origin()),
      environment_(environment),
      store_(config::Directories(environment).data, "providers", provider.name) {}

void ProviderLogin::log_in(const config::Settings& settings, const Options& options,
                           const oauth::Prompt& prompt) const {
  const LoginSettings given(name_, settings, environment_);
  const std::string flow = given.variable("FLOW");
  if (!flow.empty() && !is_one_of(flow, "loopback device"))
    throw Error(Exit::setup, given.variable_for("FLOW") + " must be loopback or device");
  const bool by_device = options.by_device || flow == "device";
  oauth::Login login{.url = net::Url::parse(origin_).shown(),
                     .client_id = given.text("CLIENT_ID", "clientID"),
                     .client_secret = given.text("CLIENT_SECRET", "clientSecret"),
                     .scopes = options.scopes};
  if (login.client_id.empty()) throw given.lacks("client id", "CLIENT_ID", "clientID");
  login.client_authentication = login.client_secret.empty() ? "none" : "client_secret_post";
  if (login.scopes.empty()) login.scopes = split(given.variable("SCOPES"), ", ");
  if (login.scopes.empty()) login.scopes = given.setting<Strings>("scopes");
  store_.lock();  // fails now, not after the user's trouble, if the login can't be kept

  oauth::Client client(environment_, oauth::Cleartext::loopback);
  const oauth::Issuer issuer = issuer_of(given, by_device, client);
  login.issuer = issuer.url;
  login.token_endpoint = issuer.token_endpoint;
  if (issuer.has_offline_access && std::ranges::count(login.scopes, "offline_access") == 0 &&
      !login.scopes.empty())
    login.scopes.emplace_back("offline_access");
  if (by_device) {
    oauth::log_in_by_device(client, issuer, login, prompt);
  } else {
    oauth::BrowserVisit visit(static_cast<uint16_t>(given.setting<int64_t>("callbackPort")));
    client.obtain_tokens(login, login.client_secret,
                         oauth::authorization_code_grant(visit, issuer, login, prompt));
  }
  const os::Lock lock = store_.lock();
  store_.write(login);
}

ProviderKey ProviderLogin::key(const std::string& refused) const {
  const auto is_good = [&](const std::optional<oauth::Login>& login) {
    return login && !key_of(*login).is_due() && login->access_token != refused;
  };
  std::optional<oauth::Login> login = stored();
  if (is_good(login)) return key_of(*login);
  const os::Lock lock = store_.lock();
  if (is_good(login = stored())) return key_of(*login);  // another run has renewed it
  const std::string advice = "; run zero auth login " + name_;
  if (!login || login->refresh_token.empty())
    throw Error(Exit::setup, concat(login ? "it cannot be renewed" : "there is no login", advice));
  try {
    oauth::Client(environment_, oauth::Cleartext::loopback)
        .obtain_tokens(*login, login->client_secret,
                       {{"grant_type", "refresh_token"}, {"refresh_token", login->refresh_token}});
  } catch (const Error& error) {
    if (login->access_token != refused && !login->expires_within(0s)) return key_of(*login);
    mask::Masker masker;  // the issuer may quote what it has refused
    for (const std::string& secret : {login->refresh_token, login->client_secret}) masker.add_secret(secret);
    throw Error(error.exit(), concat(masker.mask(error.what()), error.exit() == Exit::setup ? advice : ""));
  }
  store_.write(*login);
  return key_of(*login);
}

CredentialSource login_source(const config::Provider& provider, const os::Environment& environment) {
  const ProviderLogin login(provider, environment);
  if (!login.stored()) return {CredentialSource::Kind::issuer};
  CredentialSource source = absent_issuer("zero auth login");
  source.issue = [login](const std::string& refused) { return login.key(refused); };
  return source;
}

std::string openrouter_key(const config::Provider& provider, const os::Environment& environment,
                           const oauth::Prompt& prompt) {
  oauth::Client client(environment, oauth::Cleartext::loopback);
  const std::string origin = client.checked_url(provider.base_url.origin()).origin();
  oauth::BrowserVisit visit(0);
  // It has no field for the state, but keeps the query of the address that it returns to.
  const std::string code =
      visit.await_code({.authorization_endpoint = origin + "/auth"},
                       {{"callback_url", concat(visit.redirect_url(), "?state=", visit.state)}}, prompt);
  const Json answer = client.fetch(
      "POST", origin + "/api/v1/auth/keys", {{"Content-Type", "application/json"}},
      json::dump({{"code", code}, {"code_verifier", visit.verifier}, {"code_challenge_method", "S256"}}));
  if (json::text(answer, "key").empty()) throw Error(Exit::setup, origin + " gave no key");
  return json::text(answer, "key");
}

}  // namespace zero::credential
