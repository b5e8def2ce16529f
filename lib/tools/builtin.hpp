#pragma once

#include <vector>

#include "protocol/tool.hpp"
#include "tools/context.hpp"
#include "tools/permissions.hpp"
#include "tools/shell.hpp"

// The built-in tools, a file each. Their descriptions are in every request, so each word has to earn its
// place.
namespace zero::tools {

Tool read_file_tool(Context& context);
Tool list_directory_tool(Context& context);
Tool glob_tool(Context& context);
Tool grep_tool(Context& context);
Tool write_file_tool(Context& context);
Tool edit_file_tool(Context& context);
Tool apply_patch_tool(Context& context);
Tool bash_tool(Context& context, Shell& shell);
Tool give_up_tool(const Permissions& permissions);

/// All of them. Each checks its arguments against its schema before it runs.
std::vector<Tool> builtin_tools(Context& context, Shell& shell, const Permissions& permissions);
/// Makes other tools do the same.
void check_arguments_of(std::vector<Tool>& tools);

}  // namespace zero::tools
