#include "mask/pem.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace zero::mask {
namespace {

constexpr std::string_view dashes = "-----";
constexpr size_t longest_block = 32 * KiB;
/// What may lie between two lines of the body: the headers of an encrypted key, or a log's prefix.
constexpr size_t longest_gap = 200;
constexpr size_t shortest_full_line = 40;

bool in_base64(int c) {
  return ascii::is_alnum(c) || c == '+' || c == '/' || c == '=';
}

/// The end of "RSA PRIVATE KEY-----" or the like.
std::optional<size_t> skip_private_label(Input& input, size_t begin) {
  const size_t end =
      input.skip(begin, 40, [](int c) { return ascii::is_upper(c) || ascii::is_digit(c) || c == ' '; });
  if (!contains(input.text({begin, end}), "PRIVATE KEY") || !input.has(end, dashes)) return std::nullopt;
  return end + dashes.size();
}

/// Skips blanks and line breaks, raw or escaped.
size_t skip_spacing(Input& input, size_t position) {
  const auto is_spacing = [&](size_t at) {
    const int c = input.at(at);
    return ascii::is_one_of(c, " \t\r\n\\") || (ascii::is_one_of(c, "nr") && input.before(at) == '\\');
  };
  const size_t limit = position + longest_gap;
  while (position < limit && is_spacing(position)) ++position;
  return position;
}

/// A short line counts only if it is alone on its line and directly follows the key so far.
bool is_body_line(Input& input, Span line, size_t key_end) {
  const std::string_view text = input.text(line);
  if (text.size() < 4 || std::ranges::none_of(text, ascii::is_upper)) return false;
  if (text.size() >= shortest_full_line) return true;
  const bool starts_line = input.text({key_end, line.begin}).find_first_of("\nn") != std::string_view::npos;
  const int next = input.at(line.end);
  return starts_line && skip_spacing(input, key_end) == line.begin &&
         (next == Input::end || ascii::is_one_of(next, "\r\n\\"));
}

}  // namespace

std::optional<Span> private_key_block(Input& input, Span mark) {
  constexpr std::string_view closing = "-----END ";
  const std::optional<size_t> body = skip_private_label(input, mark.end);
  if (!body) return std::nullopt;
  size_t end = *body;
  for (size_t at = end; at < end + longest_gap && at < mark.begin + longest_block;) {
    at = skip_spacing(input, at);
    if (input.at(at) < 0 || input.has(at, "-----BEGIN ")) break;
    if (input.has(at, closing)) {
      if (end > *body) end = skip_private_label(input, at + closing.size()).value_or(end);
      break;
    }
    const Span word{at, input.skip(at, longest_block, in_base64)};
    if (is_body_line(input, word, end)) end = word.end;
    at = std::max(word.end, at + 1);
  }
  return end > *body ? std::optional(Span{mark.begin, end}) : std::nullopt;
}

}  // namespace zero::mask
