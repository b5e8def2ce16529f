#pragma once

#include <optional>
#include <string_view>

#include "config/provider.hpp"
#include "credential/provider_key.hpp"
#include "net/http_client.hpp"

namespace zero::model {

/// A request, with no body yet, that has the provider's headers and key. `endpoint` follows the base URL's
/// path.
net::Request request_to(const config::Provider& provider, const std::optional<credential::ProviderKey>& key,
                        std::string method, std::string_view endpoint);
/// The base URL's path, with no slash at its end.
std::string base_path(const config::Provider& provider);

}  // namespace zero::model
