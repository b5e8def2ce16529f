#pragma once

#include <string_view>

#include "base/json.hpp"
#include "protocol/event.hpp"

// The parts of events that the JSON output and the session log spell alike.
namespace zero {

/// The `status` of run_end.
std::string_view status_name(Exit exit);
/// The `code` of an error event.
std::string_view error_code(Exit exit);

/// promptTokens, completionTokens and totalTokens, and the classes that are not 0.
Json tokens_json(const Tokens& tokens, std::optional<Money> cost);
Tokens tokens_in(const Json& fields);
std::optional<Money> cost_in(const Json& fields);
Json switch_json(const event::ModelSwitched& switched);
Json outside_json(const event::RanOutside& run);
Json usage_json(const event::Usage& usage);
/// Without the id of the call, which each format names differently.
Json refusal_json(const event::ToolRefused& refusal);
Json result_json(const ToolResult& result, std::string_view output);
/// Without the id of the call, and without images.
ToolResult result_in(const Json& fields);
/// The `obstacles` of a result or of run_end.
Obstacles obstacles_in(const Json& fields);
std::string_view name_of(event::Checked::Check check);
Json check_json(const event::Checked& checked);
Json run_end_json(const event::RunEnded& end);

}  // namespace zero
