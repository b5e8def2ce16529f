#pragma once

#include <string>
#include <string_view>

namespace zero::os {

/// Keeps descriptors 0 to 2 taken, so that no file opened later is mistaken for one of them.
void secure_standard_descriptors();

bool is_terminal(int fd);
/// 80 when `fd` is not a terminal or doesn't say.
size_t terminal_columns(int fd);

/// Writes to stdout; on a terminal, with control characters made visible. A failure throws Stop: if the
/// reader has gone, with SIGPIPE's status and no message.
void print(std::string_view text);

/// Takes $JOURNAL_STREAM, by which systemd says where its journal reads our output.
void note_journal(const std::string& stream);
enum class Priority { error = 3, warning = 4 };
/// What starts a line of that priority, if `fd` leads to the journal. Empty otherwise.
std::string journal_prefix(int fd, Priority priority);

/// Whether a pipe or a file on stdin has, or may yet bring, bytes. It reads none, and waits for a moment.
bool has_piped_input();

/// In the journal, the last two have their priority.
enum class Style { plain, dim, warning, error };

/// Writes one line to stderr, made printable. A failure is ignored, since there is nowhere to report it.
void print_note(std::string_view line, Style style = Style::plain);

}  // namespace zero::os
