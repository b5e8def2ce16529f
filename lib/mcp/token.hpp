#pragma once

#include <string>

#include "os/environment.hpp"

namespace zero::mcp {

constexpr const char* token_variable = "ZERO_MCP_TOKEN";

struct ServerToken {
  std::string value;
  std::string source;  ///< safe to show
};

/// What clients of our HTTP server must bear: the variable's value, or else that of a file beside
/// config.json, which is made on first use.
ServerToken server_token(const os::Environment& environment);

}  // namespace zero::mcp
