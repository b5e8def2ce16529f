#pragma once

#include <optional>

#include "base/json.hpp"
#include "config/catalog.hpp"

// Each API takes only a part of JSON Schema. What is sent here only guides the model: arguments are checked
// by their tool, and the answer by the agent, against the whole schema.
namespace zero::model {

/// A tool's parameters, in the dialect of `format`.
Json tool_schema(Json schema, config::WireFormat format);
/// With only the keywords that any server knows.
Json plain_schema(Json schema);

/// Whether OpenAI's strict mode can hold an answer to it.
bool is_strict(const Json& schema);
/// The schema for an API's structured output. Nothing if that would rule out answers that fit `schema`.
std::optional<Json> answer_schema(Json schema, config::WireFormat format);

}  // namespace zero::model
