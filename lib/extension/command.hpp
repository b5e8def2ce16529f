#pragma once

#include "extension/plugin.hpp"

namespace zero::extension {

/// The project's, the user's and then the plugins' prompts, usable or not.
Items find_commands(const SearchContext& search, const Plugins& plugins);

struct Expansion {
  std::string prompt;
  std::string model;  ///< empty if the command names none
  std::string agent;  ///< likewise
};

/// What a line such as "/review HEAD~1" stands for. Nothing if it is an ordinary prompt, as one that starts
/// with a path is. A command that doesn't exist, or can't be used, is an Error.
std::optional<Expansion> expand_command(std::string_view line, const SearchContext& search);

/// `body` with $ARGUMENTS, $1 to $9 and $$ filled in. If it uses no arguments, they follow it.
std::string with_arguments(std::string_view body, std::string_view arguments);

}  // namespace zero::extension
