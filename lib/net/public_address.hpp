#pragma once

#include "net/resolver.hpp"

namespace zero::net {

/// False for this host, private and link-local networks, and all else that the Internet does not route, also
/// when an IPv6 address wraps it.
bool is_public(const Address& address);

}  // namespace zero::net
