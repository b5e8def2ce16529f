#pragma once

#include <vector>

#include "net/address.hpp"
#include "net/url.hpp"
#include "os/clock.hpp"

namespace zero::net {

/// The addresses of the URL's host, from /etc/hosts or DNS. Never empty.
std::vector<Address> resolve(const Url& url, os::Deadline deadline);

}  // namespace zero::net
