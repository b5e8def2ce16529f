#include <nlohmann/json.hpp>

#include "credential/cloud.hpp"

#include "credential/provider_key.hpp"

namespace zero::credential {
namespace {

constexpr const char* azure_resource = "https://ai.azure.com";

std::string address_in(const os::Environment& environment, const std::string& variable,
                       const std::string& usual) {
  const std::string address = named_value(environment, variable);
  return oauth::without_final_slash(address.empty() ? usual : address);
}

/// As an application of Entra ID, which proves itself with the secret or the file that `variable` has.
CredentialSource application_source(const std::string& variable, const os::Environment& environment) {
  const std::string proof = named_value(environment, variable);
  if (proof.empty()) return absent_issuer(variable);
  const std::string tenant = named_value(environment, "AZURE_TENANT_ID");
  const std::string client = named_value(environment, "AZURE_CLIENT_ID");
  const std::string url =
      concat(address_in(environment, "AZURE_AUTHORITY_HOST", "https://login.microsoftonline.com"), "/",
             net::percent_encode(tenant), "/oauth2/v2.0/token");
  return cached_issuer(variable, join({url, client, proof}, " "), environment, [=, &environment] {
    if (tenant.empty() || client.empty())
      throw Error(Exit::setup, "it needs AZURE_TENANT_ID and AZURE_CLIENT_ID beside it");
    net::Form grant{{"grant_type", "client_credentials"},
                    {"client_id", client},
                    {"scope", concat(azure_resource, "/.default")}};
    if (variable.ends_with("_FILE")) {
      grant["client_assertion_type"] = "urn:ietf:params:oauth:client-assertion-type:jwt-bearer";
      grant["client_assertion"] = read_named_file(proof);
    } else {
      grant["client_secret"] = proof;
    }
    return bearer_key_in(oauth::Client(environment, oauth::Cleartext::loopback).post_form(url, grant));
  });
}

/// App Service and Container Apps name an endpoint of their own. A virtual machine has the metadata service.
CredentialSource managed_identity_source(const os::Environment& environment) {
  const std::string header = environment.get("IDENTITY_HEADER");
  const std::string endpoint = header.empty() ? address_in(environment, "AZURE_POD_IDENTITY_AUTHORITY_HOST",
                                                           "http://169.254.169.254") +
                                                    "/metadata/identity/oauth2/token"
                                              : environment.get("IDENTITY_ENDPOINT");
  const std::string url =
      concat(endpoint, "?",
             net::encode_form({{"api-version", header.empty() ? "2018-02-01" : "2019-08-01"},
                               {"resource", azure_resource},
                               {"client_id", named_value(environment, "AZURE_CLIENT_ID")}}));
  const net::Headers headers{header.empty()
                                 ? std::pair<std::string, std::string>("Metadata", "true")
                                 : std::pair<std::string, std::string>("X-IDENTITY-HEADER", header)};
  return cached_issuer("the managed identity", url, environment, [=] {
    return ask_metadata_service([&](oauth::Client& client) {
      const Json tokens = client.fetch("GET", url, headers);
      ProviderKey key = bearer_key_in(tokens);
      // The service hands out a token that it has kept, so only this field is sure to be right.
      if (const auto seconds = parse_count(json::text(tokens, "expires_on"));
          seconds && *seconds <= UINT32_MAX)
        key.expiry = std::chrono::system_clock::from_time_t(*seconds);
      return key;
    });
  });
}

}  // namespace

Table azure_sources(const os::Environment& environment) {
  CredentialSource given = absent_issuer("AZURE_OPENAI_AD_TOKEN");
  if (const std::string token = named_value(environment, given.label); !token.empty())
    given.issue = [token](const std::string&) {
      return ProviderKey{.value = token, .kind = ProviderKey::Kind::bearer};
    };
  return {given, application_source("AZURE_CLIENT_SECRET", environment),
          application_source("AZURE_FEDERATED_TOKEN_FILE", environment),
          managed_identity_source(environment)};
}

}  // namespace zero::credential
