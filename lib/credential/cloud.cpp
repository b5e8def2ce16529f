#include "credential/cloud.hpp"

#include "credential/provider_key.hpp"
#include "os/file.hpp"

namespace zero::credential {

Table cloud_sources(const config::Provider& provider, const os::Environment& environment) {
  switch (provider.cloud) {
    case config::Cloud::aws: return aws_sources(provider.region, environment);
    case config::Cloud::google: return google_sources(provider.project.empty(), environment);
    case config::Cloud::azure: return azure_sources(environment);
    default: return {};
  }
}

std::string read_named_file(const Path& path) {
  const std::optional<std::string> text = os::read_small_file(path, MiB);
  if (!text) throw Error(Exit::setup, concat(path, " is missing"));
  return std::string(trim(*text));
}

ProviderKey bearer_key_in(const Json& tokens) {
  return {.value = json::text(tokens, "access_token"),
          .kind = ProviderKey::Kind::bearer,
          .expiry = oauth::expiry_in(tokens)};
}

ProviderKey ask_metadata_service(const std::function<ProviderKey(oauth::Client&)>& ask) {
  const os::Environment without_proxies;
  oauth::Client client(without_proxies, oauth::Cleartext::anywhere, {.connect = 1s, .idle = 5s});
  try {
    return ask(client);
  } catch (const oauth::Outage&) {
    throw;
  } catch (const Error& error) {
    // Off a cloud nothing answers, and that won't change by trying later.
    throw Error(Exit::setup, concat(error.what(), ", and no other source is set up"));
  }
}

}  // namespace zero::credential
