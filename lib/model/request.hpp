#pragma once

#include <optional>
#include <string_view>

#include "config/provider.hpp"
#include "credential/provider_key.hpp"
#include "net/http_client.hpp"

// Requests to a provider, with its headers and with the key or a signature. A signature holds the time, so
// make a new request for each attempt.
namespace zero::model {

using Key = std::optional<credential::ProviderKey>;

net::Request turn_request(const config::Provider& provider, const Key& key, const std::string& model,
                          std::string_view body, bool is_flex = false);
/// A GET that costs nothing, but needs the key.
net::Request listing_request(const config::Provider& provider, const Key& key);

}  // namespace zero::model
