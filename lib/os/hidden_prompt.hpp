#pragma once

#include <string>
#include <string_view>

namespace zero::os {

/// Shows `prompt` on stderr, and reads a line from the terminal on stdin without echoing it.
std::string read_hidden_line(std::string_view prompt);

}  // namespace zero::os
