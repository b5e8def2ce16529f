#pragma once

#include "base/error.hpp"
#include "net/stream.hpp"
#include "net/url.hpp"

namespace zero::net {

/// Has the proxy at the other end of `stream` join it to the host of `url`, by CONNECT or SOCKS5.
void open_tunnel(Stream& stream, const Url& proxy, const Url& url, Duration timeout);

/// For an HTTP proxy that answered `status` and did not pass on a request for `url`.
Error proxy_refusal(const Url& proxy, const Url& url, int status);

/// The value of an Authorization or Proxy-Authorization header for the user and password in `url`.
std::string basic_authorization(const Url& url);

}  // namespace zero::net
