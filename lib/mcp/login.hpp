#pragma once

#include "mcp/host.hpp"
#include "mcp/server.hpp"
#include "oauth/flows.hpp"

namespace zero::mcp {

/// Logs in with an authorization code and PKCE, and stores the login.
void log_in(const Server& server, const ClientContext& host, const oauth::Prompt& prompt);

}  // namespace zero::mcp
