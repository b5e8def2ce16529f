#pragma once

#include <string>
#include <string_view>

namespace zero::utf8 {

constexpr std::string_view bom = "\xEF\xBB\xBF";

bool is_valid(std::string_view bytes);
/// `bytes` with U+FFFD for each byte that is not part of a character.
std::string repair(std::string_view bytes);
std::string_view without_bom(std::string_view text);

/// The longest start, or end, of `text` that fits in `size` bytes and cuts no character.
std::string_view head(std::string_view text, size_t size);
std::string_view tail(std::string_view text, size_t size);

/// The composed (NFKC), case-folded form, in which names that look alike compare equal.
std::string fold(std::string_view text);

/// `text` with control characters other than LF and tab made visible, so that it can't drive a terminal.
std::string printable(std::string_view text);
/// Printable, on one line, and cut with an ellipsis to at most `cells` terminal columns.
std::string one_line(std::string_view text, size_t cells);
/// Whether `text` is ASCII that one_line() leaves as it is.
bool is_plain_line(std::string_view text, size_t cells);
/// How many terminal columns `text` takes.
size_t width(std::string_view text);

}  // namespace zero::utf8
