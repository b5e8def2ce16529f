#include <nlohmann/json.hpp>

#include "base/quotation.hpp"
#include "config/directories.hpp"
#include "credential/cloud.hpp"
#include "credential/jwt.hpp"
#include "credential/provider_key.hpp"
#include "os/file.hpp"

namespace zero::credential {
namespace {

constexpr const char* cloud_scope = "https://www.googleapis.com/auth/cloud-platform";

std::string token_url_in(const Json& file) {
  return file.contains("token_uri") ? json::text(file, "token_uri") : "https://oauth2.googleapis.com/token";
}

net::Form service_account_grant(const Json& file) {
  const int64_t now = std::chrono::system_clock::to_time_t(os::now());
  const Json claims{{"iss", json::text(file, "client_email")},
                    {"scope", cloud_scope},
                    {"aud", token_url_in(file)},
                    {"iat", now},
                    {"exp", now + 3600}};
  return {
      {"grant_type", "urn:ietf:params:oauth:grant-type:jwt-bearer"},
      {"assertion", signed_jwt(claims, json::text(file, "private_key"), json::text(file, "private_key_id"))}};
}

net::Form user_grant(const Json& file) {
  net::Form grant{{"grant_type", "refresh_token"}};
  for (const char* field : {"client_id", "client_secret", "refresh_token"})
    grant[field] = json::text(file, field);
  return grant;
}

/// The token by which another system vouches for this host.
std::string subject_token(const Json& source, const os::Environment& environment) {
  if (source.contains("environment_id") || !(source.contains("file") || source.contains("url")))
    throw Error(Exit::setup, "zero takes a credential_source only from a file or a url");
  net::Headers headers;
  for (const auto& [name, value] : json::member(source, "headers").items()) {
    if (value.is_string()) headers.emplace_back(name, value);
  }
  const std::string text = source.contains("file")
                               ? read_named_file(json::text(source, "file"))
                               : oauth::Client(environment, oauth::Cleartext::anywhere)
                                     .fetch_text("GET", json::text(source, "url"), headers);
  const std::string& field = json::text(json::member(source, "format"), "subject_token_field_name");
  return field.empty() ? text : json::text(json::parse_or_null(text), field);
}

net::Form exchange_grant(const Json& file, const os::Environment& environment) {
  return {{"grant_type", "urn:ietf:params:oauth:grant-type:token-exchange"},
          {"audience", json::text(file, "audience")},
          {"scope", cloud_scope},
          {"requested_token_type", "urn:ietf:params:oauth:token-type:access_token"},
          {"subject_token", subject_token(json::member(file, "credential_source"), environment)},
          {"subject_token_type", json::text(file, "subject_token_type")}};
}

Json tokens_for(const Json& file, oauth::Client& client, const os::Environment& environment) {
  const std::string& type = json::text(file, "type");
  if (type == "service_account") return client.post_form(token_url_in(file), service_account_grant(file));
  if (type == "authorized_user") return client.post_form(token_url_in(file), user_grant(file));
  if (type == "external_account")
    return client.post_form(json::text(file, "token_url"), exchange_grant(file, environment));
  throw Error(Exit::setup, concat("its type '", quotation(type), "' is not one that zero knows"));
}

ProviderKey from_google_file(const Path& path, const os::Environment& environment) {
  const Json file = json::parse_or_null(read_named_file(path));
  if (!file.is_object()) throw Error(Exit::setup, concat(path, " is not the JSON of a Google credential"));
  oauth::Client client(environment, oauth::Cleartext::loopback);
  const Json& own = file.contains("source_credentials") ? file["source_credentials"] : file;
  ProviderKey key = bearer_key_in(tokens_for(own, client, environment));
  if (const std::string& url = json::text(file, "service_account_impersonation_url"); !url.empty()) {
    const Json answer = client.fetch(
        "POST", url, {{"Authorization", "Bearer " + key.value}, {"Content-Type", "application/json"}},
        json::dump({{"scope", Strings{cloud_scope}}}));
    key.value = json::text(answer, "accessToken");
    key.expiry = os::parse_rfc3339(json::text(answer, "expireTime"));
  }
  key.quota_project = json::text(file, "quota_project_id");
  key.project = file.contains("project_id") ? json::text(file, "project_id") : key.quota_project;
  return key;
}

ProviderKey from_google_metadata(const std::string& host, bool needs_project) {
  return ask_metadata_service([&](oauth::Client& client) {
    const std::string root = concat("http://", host, "/computeMetadata/v1/");
    const net::Headers headers{{"Metadata-Flavor", "Google"}};
    ProviderKey key =
        bearer_key_in(client.fetch("GET", root + "instance/service-accounts/default/token", headers));
    if (needs_project) key.project = trim(client.fetch_text("GET", root + "project/project-id", headers));
    return key;
  });
}

}  // namespace

Table google_sources(bool needs_project, const os::Environment& environment) {
  const auto from_file = [&](const std::string& label, const Path& path) {
    return cached_issuer(label, concat(path, os::read_or_empty(path)), environment,
                         [path, &environment] { return from_google_file(path, environment); });
  };
  constexpr const char* variable = "GOOGLE_APPLICATION_CREDENTIALS";
  const Path named = named_value(environment, variable);
  Path usual = environment.get("CLOUDSDK_CONFIG");
  if (usual.empty()) usual = "/" / config::Directories(environment).home / ".config/gcloud";
  usual /= "application_default_credentials.json";
  std::error_code absent;
  std::string host = environment.get("GCE_METADATA_HOST");
  if (host.empty()) host = "169.254.169.254";
  return {named.empty() ? absent_issuer(variable) : from_file(variable, named),
          std::filesystem::exists(usual, absent) ? from_file(usual, usual) : absent_issuer(usual),
          cached_issuer("Google's metadata server", concat(host, needs_project ? " with its project" : ""),
                        environment, [=] { return from_google_metadata(host, needs_project); })};
}

}  // namespace zero::credential
