#pragma once

#include "base/json.hpp"
#include "protocol/message.hpp"

namespace zero::session {

// Messages as the payloads of records, in both directions.

Json payload_of(const UserMessage& user);
Json payload_of(const AssistantMessage& assistant);
Json payload_of(const ToolCall& call);
Json payload_of(const ToolResult& result);

bool is_aside(const Json& payload);
UserMessage user_in(const Json& payload);
AssistantMessage assistant_in(const Json& payload);
ToolCall call_in(const Json& payload);
ToolResult result_in(const Json& payload);

}  // namespace zero::session
