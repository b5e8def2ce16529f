#pragma once

#include "extension/plugin.hpp"
#include "protocol/effort.hpp"
#include "protocol/level.hpp"

namespace zero::extension {

/// A manifest, with all that it takes from those that it extends.
struct Specialist {
  std::string name;
  std::string prompt;
  std::string model;  ///< empty for that of its caller
  std::optional<Effort> effort;
  Strings tools;  ///< names, perhaps with *; its groups are spelt out
  Strings denied_tools;
  Level highest_level = Level::high;
};

Path specialists_directory(const SearchContext& search, ItemSource source);
/// The project's, the user's and then the built-in ones, usable or not.
Items find_specialists(const SearchContext& search);
/// Throws an Error if there is none of that name, or it has a fault. Tools that don't exist are warned of.
Specialist resolve_specialist(const Items& all, std::string_view name, const Plugins& plugins,
                              const config::Warn& warn);

/// Our names for a list of tools and groups, which may be in Claude Code's words, such as "Read, Bash(git
/// *)". A name that isn't known is kept.
Strings tools_in_list(std::string_view list);

/// Each tool that zero itself has in some run.
Strings own_tool_names();
/// True for Claude Code's tools whose work others do here, or that an unattended run has no use for.
bool has_no_counterpart(std::string_view tool);
/// Whether it is one of those, or may be that of an MCP server.
bool is_reserved_tool_name(const std::string& name);

}  // namespace zero::extension
