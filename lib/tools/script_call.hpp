#pragma once

#include <string>
#include <string_view>

#include "base/json.hpp"

// bash, exec_command and write_stdin are three ways to a shell. Whatever judges one must judge all.
namespace zero::tools {

bool reaches_shell(std::string_view tool);
/// What the call gives to a shell. Typed input counts, since a shell may be what reads it.
std::string script_of(std::string_view tool, const Json& arguments);
/// Where it starts, from the workspace.
const std::string& directory_of_script(const Json& arguments);

}  // namespace zero::tools
