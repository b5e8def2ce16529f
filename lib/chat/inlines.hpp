#pragma once

#include "chat/line_wrapper.hpp"

namespace zero::chat {

/// Adds a piece of a Markdown line, with its emphasis, code and links. Where styles are not shown, code keeps
/// its backticks.
void add_inlines(std::string_view text, std::string_view style, bool styled, LineWrapper& flow);

}  // namespace zero::chat
