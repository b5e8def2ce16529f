#pragma once

#include "extension/plugin.hpp"

namespace zero::extension {

/// The project's, the user's and then the plugins' prompts, usable or not.
Items find_commands(const SearchContext& search, const Plugins& plugins);

/// A !`command` in a prompt, which stands for its output.
struct InlineCommand {
  std::string written;  ///< as it is in the prompt
  std::string script;
};

struct Expansion {
  std::string prompt;
  std::vector<InlineCommand> inline_commands;
  std::string model;  ///< empty if the command names none
  std::string agent;  ///< likewise
  Strings tools;      ///< if it names any, the only ones that the run gets
};

/// What a line such as "/review HEAD~1" stands for: a command or else a skill. Nothing if it is an ordinary
/// prompt, as one that starts with a path is. A command that doesn't exist, or can't be used, is an Error.
std::optional<Expansion> expand_command(std::string_view line, const SearchContext& search);

/// `body` with $ARGUMENTS, $ARGUMENTS[0], $1 to $9 and $$ filled in. If it uses no arguments, they follow it.
Expansion with_arguments(std::string_view body, std::string_view arguments, bool is_claudes = false);

}  // namespace zero::extension
