#pragma once

#include <memory>

#include "net/resolver.hpp"
#include "net/stream.hpp"
#include "net/url.hpp"

namespace zero::net {

/// Resolves the URL's host and connects to whichever of its addresses answers first.
std::unique_ptr<Stream> connect_tcp(const Url& url, Duration timeout);
/// The same for addresses that are known. `url` is for messages.
std::unique_ptr<Stream> connect_tcp(const Url& url, const std::vector<Address>& addresses,
                                    os::Deadline deadline);

}  // namespace zero::net
