#pragma once

#include <vector>

#include "mcp/client.hpp"
#include "protocol/tool.hpp"

namespace zero::mcp {

/// The server's tools as a model gets them, with two more for its resources if it has any. Names that are
/// in `taken` are avoided, and the new ones are added to it.
std::vector<Tool> tools_for_model(Client& client, const Json& listed, Strings& taken);

/// Reads each text in `pairs` as the type that a tool's schema gives it: 007 stays text where text is wanted.
/// Throws (Exit::usage) for a value of another type, and for a key that the tool lacks.
Json typed_arguments(const Json& pairs, const Json& schema);

/// Whether a pattern of tool names could match one of the server's.
bool may_name_tool_of(const Server& server, std::string_view pattern);

}  // namespace zero::mcp
