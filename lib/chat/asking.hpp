#pragma once

#include "base/json.hpp"
#include "chat/terminal.hpp"

// Questions to the user. Each takes a line that ends in Enter, so that no key meant for the next message can
// approve anything. Ctrl-C gives nothing.
namespace zero::chat {

enum class Echo { shown, hidden };

/// Trimmed, and never empty unless `may_be_empty`.
std::optional<std::string> ask_line(InlineTerminal& terminal, std::string_view label, Echo echo = Echo::shown,
                                    bool may_be_empty = false);
/// An index into `choices`.
std::optional<size_t> ask_choice(InlineTerminal& terminal, std::string_view question, const Strings& choices);
/// The line for the stream that replies to a permission_request or a question, or that cancels the turn.
Json reply_to(const Json& request, InlineTerminal& terminal);

}  // namespace zero::chat
