#include "mask/pem.hpp"

#include <algorithm>

#include "mask/values.hpp"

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

/// Without the line breaks, raw or escaped, and the quotes and `+` of a string that is set in several lines.
std::string_view without_edges(std::string_view body) {
  constexpr std::string_view edges = " \t\r\n\\\"'#";
  while (!body.empty()) {
    if (body.starts_with("\\n") || body.starts_with("\\r") || body.starts_with("+\n") ||
        body.starts_with("+ ")) {
      body.remove_prefix(2);
    } else if (body.ends_with("\\n") || body.ends_with("\\r") || body.ends_with(" +")) {
      body.remove_suffix(2);
    } else if (ascii::is_one_of(body.front(), edges)) {
      body.remove_prefix(1);
    } else if (ascii::is_one_of(body.back(), edges)) {
      body.remove_suffix(1);
    } else {
      break;
    }
  }
  return body;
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

std::vector<PemBlock> pem_blocks_in(std::string_view text) {
  constexpr std::string_view opening = "-----BEGIN ";
  std::vector<PemBlock> blocks;
  for (size_t at = 0; (at = text.find(opening)) != npos;) {
    text.remove_prefix(at);
    const std::string_view block = text.substr(0, text.find(opening, opening.size()));
    text.remove_prefix(block.size());
    const size_t label_end = block.find(dashes, opening.size());
    if (label_end == npos) continue;
    const std::string_view label = block.substr(0, label_end);
    const size_t begin = label_end + dashes.size();
    Input input(block, true);
    const std::optional<Span> key = private_key_block(input, {0, opening.size()});
    const size_t closing = block.find("-----END ", begin);
    const size_t end = closing != npos ? closing : key ? key->end : begin;
    const std::string_view body = without_edges(block.substr(begin, end - begin));
    // Source code may mention both lines with no key between them.
    if (longest_alnum_run(body) == 0 || (body.find_first_of("\"'") != npos && longest_alnum_run(body) < 16))
      continue;
    const bool is_private = contains(label, "PRIVATE KEY");
    const bool is_public = contains(label, "CERTIFICATE") || contains(label, "PUBLIC KEY") ||
                           label.ends_with(" PARAMETERS") || label.ends_with(" CRL") ||
                           label.ends_with(" PKCS7");
    blocks.push_back({block.substr(0, end), body, is_private, is_public && !is_private});
  }
  return blocks;
}

Strings lines_of_key(std::string_view body) {
  Strings lines = split(replace_all(body, "\\n", "\n"), " \t\r\n\"'");
  std::erase_if(lines, [](const std::string& line) {
    return is_commonplace(line) || !std::ranges::all_of(line, in_base64);
  });
  return lines;
}

}  // namespace zero::mask
