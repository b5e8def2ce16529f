#pragma once

#include <string>

#include "os/environment.hpp"

namespace zero::credential {

constexpr const char* mcp_token_variable = "ZERO_MCP_TOKEN";

struct McpToken {
  std::string value;
  std::string source;  ///< safe to show
};

/// The bearer token for clients of our MCP server: the variable's value, or else that of a file beside
/// config.json, which is made on first use.
McpToken mcp_token(const os::Environment& environment);

}  // namespace zero::credential
