#pragma once

#include <functional>
#include <string>

#include "mcp/service.hpp"
#include "net/http_server.hpp"

namespace zero::mcp {

/// Serves until stdin has ended and all that it asked is answered.
void serve_stdio(Service& service);

/// Serves streamable HTTP at /mcp, to bearers of `token`, until a signal comes. `announce` gets the URL.
void serve_http(Service& service, const net::ListenAddress& address, const std::string& token,
                const std::function<void(const std::string& url)>& announce);

}  // namespace zero::mcp
