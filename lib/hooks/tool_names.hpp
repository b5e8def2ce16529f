#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/json.hpp"
#include "base/path.hpp"
#include "base/text.hpp"

// Our tools and their arguments, as scripts written for Claude Code or Codex know them.
namespace zero::hooks {

/// Every name by which a matcher may pick `tool`.
Strings names_of_tool(const std::string& tool);
/// Throws an Error if a matcher misspells a tool's name, since it would silently miss that tool.
void refuse_misspelt_tools(std::string_view matcher);

/// A call as the field `args`. Each way to a shell has `command`, which is what a guard of bash reads.
Json shown_arguments(const std::string& tool, Json arguments);
/// A call as the fields `tool_name` and `tool_input`.
Json shared_call(const std::string& tool, const Json& arguments, const Path& workspace);
/// For a patch, one Write or Edit call for each file, so that hooks on those tools can't be bypassed.
std::vector<Json> shared_calls_by_file(const std::string& tool, const Json& arguments, const Path& workspace);
/// Adds to one of those the `tool` and `args` with which write_file or edit_file would make the change.
Json as_own_call(Json view, const Path& workspace);
/// The tool names that match such a change.
Strings names_of_file_change();

/// Our name for a field of `tool_input`.
std::string argument_for(std::string_view tool, const std::string& field);

}  // namespace zero::hooks
