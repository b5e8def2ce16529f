#pragma once

#include <vector>
#include "protocol/tool.hpp"

namespace zero::agent {

// A fixed pair of tools stands for any number of deferred ones, so that a request stays short and its list of
// tools never changes in mid-conversation.

constexpr std::string_view search_tool_name = "tool_search";
constexpr std::string_view call_tool_name = "tool_call";

Tool search_tool(std::vector<ToolSpec> deferred);
ToolSpec call_tool_spec();
/// The call that a well-formed tool_call stands for. Any other call stands for itself.
ToolCall unwrapped(const ToolCall& call);

}  // namespace zero::agent
