#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/json.hpp"
#include "protocol/tool.hpp"
#include "tools/context.hpp"
#include "tools/permissions.hpp"
#include "tools/shell.hpp"

// zero's own tools, a file each. Their descriptions are in every request, so each word has to earn its place.
namespace zero::tools {

/// Those that every run has.
std::vector<Tool> builtin_tools(Context& context, Shell& shell, const Permissions& permissions);
/// Gives each of zero's own tools its traits, and has it check its arguments against its schema. A tool that
/// has been through here already is left alone.
void complete_tools(std::vector<Tool>& tools);

/// Of each tool that zero has in some run.
std::vector<ToolTraits> all_traits();
/// Empty for any other tool.
ToolTraits traits_of(std::string_view name);

/// bash, exec_command and write_stdin are three ways to a shell. Whatever judges one must judge all.
bool reaches_shell(std::string_view tool);
/// What the call gives to a shell. Typed input counts, since a shell may be what reads it.
std::string script_of(std::string_view tool, const Json& arguments);
/// Where it starts, from the workspace.
const std::string& directory_of_script(const Json& arguments);

/// Only a run with --allow-escalation has it.
Tool escalate_model_tool();
Tool nothing_to_report_tool();

}  // namespace zero::tools
