#pragma once

#include <map>

#include "chat/desk.hpp"

namespace zero::chat {

/// Runs `line` if it is one of the prompt's own commands, and returns whether it was.
bool run_command(Desk& desk, std::string_view line);
/// Their names and those of the user's command files, each with its slash and its description.
std::map<std::string, std::string> all_commands(const Desk& desk);

}  // namespace zero::chat
