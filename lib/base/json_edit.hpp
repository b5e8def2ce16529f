#pragma once

#include <string>

#include "base/json.hpp"
#include "base/text.hpp"

// Changes to a JSON file that a person keeps. All but the member in question stays as it was typed: comments,
// order, spacing and line ends. `text` must be an object that parse() takes with comments allowed.
namespace zero::json {

/// Sets the member that `path` leads to, making the objects on the way.
std::string with_member(std::string text, const Strings& path, const Json& value);
std::string without_member(std::string text, const Strings& path);

}  // namespace zero::json
