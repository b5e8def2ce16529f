#pragma once

#include "chat/terminal.hpp"

namespace zero::chat {

/// Asks for a provider, offering first the servers that answer on this machine, and stores the choice as the
/// user would have. False if the user gives up.
bool set_up_provider(InlineTerminal& terminal, const os::Environment& environment);

}  // namespace zero::chat
