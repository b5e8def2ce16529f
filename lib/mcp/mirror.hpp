#pragma once

#include <string>

#include "base/json.hpp"
#include "net/response.hpp"

// In the stateless revision, HTTP headers repeat parts of a request, so that proxies can route it unread.
namespace zero::mcp {

/// MCP-Protocol-Version, Mcp-Method and, where the method has one, Mcp-Name.
net::Headers standard_headers(const Json& request);
/// An Mcp-Param header for each argument that the tool's schema marks with x-mcp-header. Throws an Error if
/// a mark is not valid, whatever the arguments: such a tool must not be used.
net::Headers parameter_headers(const Json& schema, const Json& arguments);
/// Undoes the encoding of a value that a header can't hold as it is.
std::string decoded_header(const std::string& value);

}  // namespace zero::mcp
