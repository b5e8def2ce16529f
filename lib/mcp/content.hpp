#pragma once

#include "base/json.hpp"
#include "protocol/tool.hpp"

// Between MCP's blocks of content and our own results.
namespace zero::mcp {

/// A model gets images, and structured content that the text does not repeat. A script gets the text alone.
enum class Audience { model, script };

/// A tool's result, a resource's contents or a prompt's messages. What is not text is described in brackets.
ToolOutput output_from(const Json& result, Audience reader);
/// As the result of "tools/call".
Json result_from(const ToolOutput& output);

}  // namespace zero::mcp
