#include "oauth/client.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

#include "base/encoding.hpp"
#include "base/quotation.hpp"
#include "net/http_server.hpp"
#include "os/coroutine.hpp"

namespace zero::oauth {
namespace {

constexpr Duration request_timeout = 20s;
constexpr int64_t longest_lifetime_seconds = 10L * 365 * 24 * 3600;

bool has_word(const Strings& words, std::string_view word) {
  return std::ranges::find(words, word) != words.end();
}

[[noreturn]] void throw_refusal(const net::Url& url, int status, const std::string& body) {
  const Json document = json::parse_or_null(body);
  const std::string& code = json::text(document, "error");
  // Google's and Amazon's services explain themselves in other fields, or in XML.
  const bool is_page = contains(lowercase(body.substr(0, 100)), "html");
  const std::string why = quotation(
      code.empty() ? (is_page ? "" : body) : concat(code, " ", json::text(document, "error_description")));
  const std::string message = concat(url.shown(), " answered HTTP ", status, why.empty() ? "" : ": ", why);
  if (status == 408 || status == 429 || status >= 500) throw Outage(message);
  throw GrantRefused(message, code);
}

}  // namespace

std::string Issuer::authentication_with_secret() const {
  for (const char* method : {"client_secret_basic", "client_secret_post"}) {
    if (has_word(client_authentications, method)) return method;
  }
  return "none";
}

void Issuer::prefer(const Issuer& configured) {
  for (const auto endpoint : {&Issuer::authorization_endpoint, &Issuer::device_endpoint,
                              &Issuer::token_endpoint, &Issuer::registration_endpoint}) {
    if (!(configured.*endpoint).empty()) this->*endpoint = configured.*endpoint;
  }
}

net::Url Client::checked_url(const std::string& text) const {
  net::Url url = net::Url::parse(text);
  const bool may_be_plain = cleartext_ == Cleartext::anywhere ||
                            (cleartext_ == Cleartext::loopback && net::is_loopback_host(url.host));
  if (url.scheme != "https" && (url.scheme != "http" || !may_be_plain))
    throw Error(Exit::setup, concat("its login leads to ", url.shown(), ", which is not HTTPS"));
  return url;
}

std::string Client::fetch_text(const std::string& method, const std::string& url, net::Headers headers,
                               const std::string& body) {
  const net::Request request{method, checked_url(url), std::move(headers), body, method == "GET"};
  int status = 0;
  std::string text;
  const os::Coroutine fetching([&] {
    net::Response& response = http_.send(request);
    status = response.status();
    text = response.read_up_to(MiB, request_timeout);
  });
  if (!fetching.await_end(os::Deadline::after(request_timeout)))
    throw Error(Exit::try_later,
                concat(request.url.shown(), " did not answer within ", format_duration(request_timeout)));
  if (status / 100 != 2 || json::parse_or_null(text).contains("error"))
    throw_refusal(request.url, status, text);
  return text;
}

Json Client::fetch(const std::string& method, const std::string& url, net::Headers headers,
                   const std::string& body) {
  net::add_default(headers, "Accept", "application/json");
  Json document = json::parse_or_null(fetch_text(method, url, std::move(headers), body));
  if (!document.is_object()) throw GrantRefused(checked_url(url).shown() + " did not answer in JSON", "");
  return document;
}

Json Client::post_form(const std::string& url, const net::Form& form, net::Headers headers) {
  headers.emplace_back("Content-Type", "application/x-www-form-urlencoded");
  return fetch("POST", url, std::move(headers), net::encode_form(form));
}

Json Client::first_document(const Strings& urls) {
  for (const std::string& url : urls) {
    try {
      return fetch("GET", url);
    } catch (const GrantRefused&) {
      // Not there; try the next place.
    }
  }
  return nullptr;
}

std::optional<Issuer> Client::discover(const std::string& issuer_url) {
  const net::Url url = checked_url(issuer_url);
  const std::string path = without_final_slash(url.path);
  const Json metadata = first_document({concat(url.origin(), "/.well-known/oauth-authorization-server", path),
                                        concat(url.origin(), "/.well-known/openid-configuration", path),
                                        concat(url.origin(), path, "/.well-known/openid-configuration")});
  if (metadata.is_null()) return std::nullopt;
  if (without_final_slash(json::text(metadata, "issuer")) != without_final_slash(issuer_url))
    throw Error(Exit::setup, concat("the OAuth metadata of ", url.shown(), " is that of another issuer"));
  Issuer issuer{.url = json::text(metadata, "issuer"),
                .authorization_endpoint = json::text(metadata, "authorization_endpoint"),
                .device_endpoint = json::text(metadata, "device_authorization_endpoint"),
                .token_endpoint = json::text(metadata, "token_endpoint"),
                .registration_endpoint = json::text(metadata, "registration_endpoint"),
                .has_offline_access = has_word(json::texts(metadata, "scopes_supported"), "offline_access"),
                .has_pkce = has_word(json::texts(metadata, "code_challenge_methods_supported"), "S256"),
                .takes_metadata_urls = json::flag(metadata, "client_id_metadata_document_supported"),
                .names_itself = json::flag(metadata, "authorization_response_iss_parameter_supported")};
  if (Strings methods = json::texts(metadata, "token_endpoint_auth_methods_supported"); !methods.empty())
    issuer.client_authentications = std::move(methods);
  return issuer;
}

void Client::obtain_tokens(Login& login, const std::string& client_secret, net::Form grant) {
  net::Headers headers;
  grant["resource"] = login.resource;
  if (login.client_authentication == "client_secret_basic") {
    const std::string pair =
        concat(net::percent_encode(login.client_id), ":", net::percent_encode(client_secret));
    headers.emplace_back("Authorization", "Basic " + to_base64(pair));
  } else {
    grant["client_id"] = login.client_id;
    if (login.client_authentication == "client_secret_post") grant["client_secret"] = client_secret;
  }
  const Json tokens = post_form(login.token_endpoint, grant, headers);
  if (json::text(tokens, "access_token").empty()) throw Error(Exit::setup, "its issuer gave no token");
  login.access_token = json::text(tokens, "access_token");
  if (!json::text(tokens, "refresh_token").empty()) login.refresh_token = json::text(tokens, "refresh_token");
  login.issued = os::now();
  login.expiry = expiry_in(tokens);
}

std::optional<os::Time> expiry_in(const Json& tokens) {
  // Azure's metadata service gives numbers as text.
  const int64_t seconds =
      json::count(tokens, "expires_in", parse_count(json::text(tokens, "expires_in")).value_or(0));
  if (seconds == 0) return std::nullopt;
  return os::now() + std::chrono::seconds(std::min(seconds, longest_lifetime_seconds));
}

std::string without_final_slash(std::string_view url) {
  return std::string(url.substr(0, url.find_last_not_of('/') + 1));
}

}  // namespace zero::oauth
