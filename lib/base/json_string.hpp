#pragma once

#include <string>
#include <string_view>

namespace zero::json {

// JSON strings. What is plain is copied in runs, and the rest is left to the library, which goes a byte at a
// time.

/// Appends `text` in quotes, with invalid UTF-8 repaired.
void append_quoted(std::string& out, std::string_view text);

/// Where the closing quote is in what follows an opening one, or npos.
size_t find_closing_quote(std::string_view text);

/// Sets `out` to what the text between two quotes stands for. False if JSON doesn't allow it.
bool unescape(std::string_view escaped, std::string& out);

}  // namespace zero::json
