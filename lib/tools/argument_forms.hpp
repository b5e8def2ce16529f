#pragma once

#include <string_view>

#include "base/json.hpp"

namespace zero::tools {

/// Converts the arguments that other agents give one of our tools in another form, and not just under another
/// name: a last line for a count, seconds for milliseconds, a list of words for a script.
void convert_argument_forms(std::string_view tool, Json& arguments);

}  // namespace zero::tools
