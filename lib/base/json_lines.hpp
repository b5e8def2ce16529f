#pragma once

#include <functional>
#include <initializer_list>
#include <string_view>

#include "base/json.hpp"

// Strict reading of JSON Lines that a user wrote.
namespace zero::json {

/// Calls `take` for each line that isn't blank. A line that is not an object, or that `take` throws an Error
/// for, is an Error (Exit::usage) that starts "<name>, line <n>".
void for_each_line(std::string_view text, std::string_view name,
                   const std::function<void(const Json&)>& take);

/// Throws an Error that names the first other field.
void allow_only(const Json& object, std::initializer_list<std::string_view> fields);

}  // namespace zero::json
