#pragma once

#include <map>

#include "chat/state.hpp"

namespace zero::chat {

/// Runs `line` if it is one of the prompt's own commands, and returns whether it was.
bool run_command(ChatState& state, std::string_view line);
/// Their names and those of the user's command files, each with its slash and its description.
std::map<std::string, std::string> all_commands(const ChatState& state);

}  // namespace zero::chat
