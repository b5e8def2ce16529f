#include "model/key_probe.hpp"

#include "model/fault.hpp"
#include "model/request.hpp"

namespace zero::model {
namespace {

constexpr Duration probe_timeout = 15s;

}  // namespace

credential::KeyVerdict probe_key(const config::Provider& provider,
                                 const std::optional<credential::ProviderKey>& key,
                                 const os::Environment& environment) {
  using enum credential::KeyVerdict::Kind;
  net::HttpClient client(environment, {probe_timeout, probe_timeout});
  // A cloud lists its models under another permission, but checks the key of an empty turn before refusing
  // it.
  const bool is_cloud = provider.cloud != config::Cloud::none;
  try {
    net::Response& response = client.send(is_cloud ? turn_request(provider, key, provider.model, "{}")
                                                   : listing_request(provider, key));
    const int status = response.status();
    const std::string detail = concat("HTTP ", status, " from ", provider.base_url.shown());
    if (status / 100 != 2) {
      const Fault fault = fault_from_response(status, response.read_up_to(64 * KiB, probe_timeout));
      if (is_cloud && status == 400 && fault.kind != Fault::Kind::forbidden) return {accepted, detail};
      return {fault.kind == Fault::Kind::forbidden ? refused : status >= 500 ? unreachable : unknown, detail};
    }
    // The user's own server may need no key, but a vendor needs one even if it lists its models to anyone.
    const bool lists_to_anyone = key && !is_cloud && !provider.catalog_id.empty() &&
                                 client.send(listing_request(provider, std::nullopt)).status() / 100 == 2;
    if (lists_to_anyone) return {unknown, provider.base_url.shown() + " lists its models without a key too"};
    return {accepted, detail};
  } catch (const Error& error) {
    return {unreachable, error.what()};
  }
}

}  // namespace zero::model
