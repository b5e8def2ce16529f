#include "model/key_probe.hpp"

#include "model/fault.hpp"
#include "model/request.hpp"
#include "model/wire.hpp"

namespace zero::model {
namespace {

constexpr Duration probe_timeout = 15s;

std::string listing_endpoint(const config::Provider& provider) {
  if (provider.catalog_id == "openrouter") return "/key";  // its list of models is public
  // It is under the same version as the endpoint for turns.
  const std::string turns = wire_for(provider.format).path(base_path(provider), "model");
  return turns.starts_with("/v1") ? turns.substr(0, turns.find('/', 1)) + "/models" : "/models";
}

}  // namespace

credential::KeyVerdict probe_key(const config::Provider& provider,
                                 const std::optional<credential::ProviderKey>& key,
                                 const os::Environment& environment) {
  using enum credential::KeyVerdict::Kind;
  net::HttpClient client(environment, {probe_timeout, probe_timeout});
  const std::string endpoint = listing_endpoint(provider);
  try {
    net::Response& response = client.send(request_to(provider, key, "GET", endpoint));
    const int status = response.status();
    const std::string detail = concat("HTTP ", status, " from ", provider.base_url.shown());
    if (status / 100 != 2) {
      const Fault fault = fault_from_response(status, response.read_up_to(64 * KiB, probe_timeout));
      return {fault.kind == Fault::Kind::forbidden ? refused : status >= 500 ? unreachable : unknown, detail};
    }
    // The user's own server may need no key, but a vendor needs one even if it lists its models to anyone.
    const bool lists_to_anyone =
        key && !provider.catalog_id.empty() &&
        client.send(request_to(provider, std::nullopt, "GET", endpoint)).status() / 100 == 2;
    if (lists_to_anyone) return {unknown, provider.base_url.shown() + " lists its models without a key too"};
    return {accepted, detail};
  } catch (const Error& error) {
    return {unreachable, error.what()};
  }
}

}  // namespace zero::model
