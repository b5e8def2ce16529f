#pragma once

#include <nlohmann/json_fwd.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace zero {

/// Only declared here, to keep builds short: a .cpp file that builds values includes <nlohmann/json.hpp>.
using Json = nlohmann::json;

namespace json {

constexpr int max_depth = 256;

enum class Comments { refused, allowed };

/// Throws an Error that names the line and column. A BOM is skipped.
Json parse(std::string_view text, Comments comments = Comments::refused);
/// Null when `text` is not JSON.
Json parse_or_null(std::string_view text);
/// A key that one object has twice, of which parse() keeps only the last value.
std::optional<std::string> repeated_key(std::string_view text);
/// Compact, with sorted keys and with invalid UTF-8 repaired.
std::string dump(const Json& value);
/// A value that dump() writes as this text, unchecked. Nothing else can read it.
Json verbatim(std::string_view text);
std::string pretty(const Json& value);

// Servers omit, null and mistype fields freely, so these never throw: what is missing reads as empty.
const Json& member(const Json& object, std::string_view key);
const Json& first(const Json& array);
/// The array at `key`, or an empty one.
const Json& items(const Json& object, std::string_view key);
const std::string& text(const Json& object, std::string_view key);
/// The strings in the array at `key`.
std::vector<std::string> texts(const Json& object, std::string_view key);
/// The number at `key` if it is not negative, capped so that sums of such numbers can't overflow.
int64_t count(const Json& object, std::string_view key, int64_t otherwise = 0);
bool flag(const Json& object, std::string_view key);

}  // namespace json
}  // namespace zero
