#pragma once

#include <optional>

#include "net/url.hpp"
#include "os/environment.hpp"

namespace zero::net {

/// The proxy for `url` by curl's rules: https_proxy or HTTPS_PROXY; http_proxy, in lower case only; then
/// all_proxy or ALL_PROXY; and none for the hosts, domains and CIDR blocks in no_proxy or NO_PROXY.
std::optional<Url> proxy_for(const Url& url, const os::Environment& environment);

}  // namespace zero::net
