#pragma once

#include <string_view>

/// Control characters that stand, in an expanded word, for what can't be known without running anything.
/// Being plain text, they pass through variables, pipes, `eval` and `sh -c` as the real values would.
namespace zero::shell::mark {

constexpr std::string_view unknown = "\x01";
constexpr std::string_view download = "\x02";    ///< text from the network, or a pipe that gives it
constexpr std::string_view star = "\x03";        ///< an unquoted `*`
constexpr std::string_view every_file = "\x04";  ///< all that lies beneath a directory, at any depth
constexpr std::string_view next_word = "\x05";   ///< separates the words of "$@"

}  // namespace zero::shell::mark
