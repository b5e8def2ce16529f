#pragma once

#include "child/client.hpp"

namespace zero::chat {

/// The prompt on a terminal, until the user leaves. `first_message` may be empty.
void converse(const child::Flags& flags, const std::string& first_message,
              const os::Environment& environment);

}  // namespace zero::chat
