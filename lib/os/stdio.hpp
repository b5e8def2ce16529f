#pragma once

#include <string_view>

namespace zero::os {

/// Keeps descriptors 0 to 2 taken, so that no file opened later is mistaken for one of them.
void secure_standard_descriptors();

bool is_terminal(int fd);
/// 80 when `fd` is not a terminal or doesn't say.
size_t terminal_columns(int fd);

/// Writes to stdout; on a terminal, with control characters made visible. A reader that has gone throws
/// Stop with SIGPIPE's status and no message; any other failure is an Error.
void print(std::string_view text);
/// Writes one line to stderr, made printable. A failure is ignored, since there is nowhere to report it.
void print_note(std::string_view line);

}  // namespace zero::os
