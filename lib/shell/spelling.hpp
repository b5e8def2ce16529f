#pragma once

#include <string>
#include <string_view>

namespace zero::shell {

/// The size of the variable's name that `text` starts with; 0 if it starts with none.
size_t name_size(std::string_view text);
/// Whether `text` starts with "NAME=" or "NAME+=".
bool is_assignment(std::string_view text);
/// Whether `word` is in `list`, which is separated by spaces.
bool is_one_of(std::string_view word, std::string_view list);
/// Decodes the backslash escapes of $'...' and printf. Code points beyond ASCII stay escaped.
std::string unescape(std::string_view text);

}  // namespace zero::shell
