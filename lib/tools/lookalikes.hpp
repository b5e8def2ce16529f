#pragma once

#include <string>
#include <string_view>

// A model reads a no-break space as a space, and a curly quote as a straight one, and types what it read.
namespace zero::tools {

/// An RE2 pattern for `text` as it stands, in which each blank, quote and dash also matches those that look
/// like it, one character for one.
std::string lookalike_pattern(std::string_view text);

/// A form of a name that is the same for all that look alike, in any letter case.
std::string lookalike_key(std::string_view name);

}  // namespace zero::tools
