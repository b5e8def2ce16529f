#pragma once

#include <functional>
#include <string>

#include "mcp/host.hpp"
#include "mcp/server.hpp"

namespace zero::mcp {

/// Logs in with an authorization code and PKCE, and stores the login. `show` gets the address that the user
/// must open. The browser's last address reaches us on loopback, or else as a line on stdin.
void log_in(const Server& server, const ClientContext& host,
            const std::function<void(const std::string& url)>& show);

}  // namespace zero::mcp
