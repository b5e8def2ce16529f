#pragma once

#include <string>
#include <string_view>
#include "base/text.hpp"

namespace zero::shell {

/// The size of the variable's name that `text` starts with; 0 if it starts with none.
size_t name_size(std::string_view text);
/// Whether `text` starts with "NAME=" or "NAME+=".
bool is_assignment(std::string_view text);
/// Decodes the backslash escapes of $'...' and printf. Code points beyond ASCII stay escaped.
std::string unescape(std::string_view text);
/// `text` as one word of a script, in quotes if it needs them.
std::string quoted(std::string_view text);
/// A command that has just these words.
std::string quoted_words(const Strings& words);

}  // namespace zero::shell
