#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace zero {

using Strings = std::vector<std::string>;

constexpr size_t npos = std::string_view::npos;
constexpr size_t KiB = 1024;
constexpr size_t MiB = 1024 * KiB;
constexpr size_t GiB = 1024 * MiB;

template <typename Piece>
void append_piece(std::string& out, const Piece& piece) {
  if constexpr (std::integral<Piece> && !std::same_as<Piece, char>) {
    out += std::to_string(piece);
  } else if constexpr (requires { piece.native(); }) {
    out += piece.native();
  } else {
    out += piece;
  }
}

/// Joins strings, characters, integers and paths.
template <typename... Pieces>
std::string concat(const Pieces&... pieces) {
  std::string out;
  (append_piece(out, pieces), ...);
  return out;
}

std::string join(const Strings& pieces, std::string_view separator);
/// The non-empty pieces between any of `separators`.
Strings split(std::string_view text, std::string_view separators);
/// What comes before and after the first `separator`; without one, `text` and nothing.
std::pair<std::string_view, std::string_view> cut(std::string_view text, char separator);
/// Removes the first line from `text` and returns it with its LF, if it has one.
std::string_view take_line(std::string_view& text);
/// `line` without its LF or CRLF.
std::string_view chomp(std::string_view line);
std::string_view trim(std::string_view text);
std::string lowercase(std::string_view text);  ///< ASCII letters only
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);
bool contains(std::string_view text, std::string_view part);
/// Whether `word` is in `list`, which has spaces between its words.
bool is_one_of(std::string_view word, std::string_view list);

/// Decimal digits and nothing else.
std::optional<int64_t> parse_count(std::string_view text);
/// "1 line", "2 lines".
std::string count_of(size_t count, std::string_view noun);
/// "; did you mean 'x'?" for the candidate that `word` most resembles, or "" if none is close.
std::string spelling_hint(std::string_view word, const Strings& candidates);

}  // namespace zero
