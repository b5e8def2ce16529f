#pragma once

#include <string>
#include <string_view>

namespace zero::utf8 {

constexpr std::string_view bom = "\xEF\xBB\xBF";

bool is_valid(std::string_view bytes);
/// `bytes` with U+FFFD for each byte that is not part of a character.
std::string repair(std::string_view bytes);
std::string_view without_bom(std::string_view text);

// A stray byte is a NUL, or a byte that is not part of a character.

/// The position of the first stray byte, or npos.
size_t find_stray(std::string_view bytes);
/// The number of the first line that has a stray byte, from 1; 0 if there is none.
size_t first_stray_line(std::string_view bytes);
/// "\xe9" for that byte.
std::string escape_of(char byte);
/// `bytes` as a model is shown them: an escape for each stray byte, and one count for a long run of NULs.
std::string escaped(std::string_view bytes);

/// Does the same to a stream, whose pieces may end inside a character.
class Escaper {
 public:
  std::string feed(std::string_view bytes);
  std::string finish();
  /// The line of the first stray byte so far, from 1; 0 if there was none.
  size_t first_stray_line() const { return has_stray_ ? clean_lines_ + 1 : 0; }

 private:
  void convert(std::string_view bytes, std::string& out);
  void end_nul_run(std::string& out);

  std::string held_;  ///< the start of a character
  size_t nuls_ = 0;
  size_t clean_lines_ = 0;
  bool has_stray_ = false;
};

/// Removes the first character from a `text` that is not empty, and returns it. A stray byte counts as one.
std::string_view take_character(std::string_view& text);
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
