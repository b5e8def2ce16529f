#pragma once

#include "base/json.hpp"
#include "base/text.hpp"

namespace zero::json {

/// The types that `schema`, a part of the JSON Schema `root`, allows; none if it doesn't say.
Strings types_allowed_by(const Json& schema, const Json& root);

/// Brings `value` closer to the schema `root` where its meaning is plain: "2" becomes 2 if a number is
/// wanted, and a number over its maximum is lowered. What can't be converted is left for validation to
/// report. Returns a sentence for each number that was lowered.
Strings coerce(Json& value, const Json& root);

}  // namespace zero::json
