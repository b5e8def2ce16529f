#pragma once

#include "net/resolver.hpp"

namespace zero::net {

/// False for this host, private and link-local networks, and all else that the Internet does not route, also
/// when an IPv6 address wraps it.
bool is_public(const Address& address);
/// Whether it is link-local, or another address at which a cloud serves a host's credentials, also when an
/// IPv6 address wraps it.
bool is_metadata(const Address& address);
/// Whether it leads to this host: loopback, or the address of one of its interfaces.
bool is_own(const Address& address);

}  // namespace zero::net
