#pragma once

#include <memory>

#include "net/stream.hpp"
#include "net/url.hpp"

namespace zero::net {

/// Resolves the URL's host and connects to whichever of its addresses answers first.
std::unique_ptr<Stream> connect_tcp(const Url& url, Duration patience);

}  // namespace zero::net
