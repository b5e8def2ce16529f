#include "base/utf8.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

#include "base/text.hpp"

namespace zero::utf8 {
namespace {

constexpr std::string_view replacement = "\uFFFD";
constexpr size_t max_continuation_bytes = 3;

struct Character {
  int32_t code;  ///< negative for a stray byte
  std::string_view bytes;
};

const utf8proc_uint8_t* bytes_of(std::string_view text) {
  return reinterpret_cast<const utf8proc_uint8_t*>(text.data());
}

Character take_character(std::string_view& text) {
  int32_t code = static_cast<unsigned char>(text.front());
  const auto size = code < 0x80 ? 1 : utf8proc_iterate(bytes_of(text), std::ssize(text), &code);
  const Character character{size > 0 ? code : -1, text.substr(0, size > 0 ? size : 1)};
  text.remove_prefix(character.bytes.size());
  return character;
}

size_t valid_prefix_size(std::string_view bytes) {
  for (std::string_view rest = bytes; !rest.empty();) {
    if (take_character(rest).code < 0) return bytes.size() - rest.size() - 1;
  }
  return bytes.size();
}

bool is_continuation(char byte) {
  return (byte & 0xC0) == 0x80;
}

bool is_control(int32_t code) {
  return (code < 0x20 && code != '\n' && code != '\t') || (code >= 0x7F && code < 0xA0);
}

bool is_plain(char c) {
  return c >= ' ' && c <= '~';
}

}  // namespace

bool is_valid(std::string_view bytes) {
  return valid_prefix_size(bytes) == bytes.size();
}

std::string repair(std::string_view bytes) {
  std::string out;
  for (size_t valid = valid_prefix_size(bytes); valid < bytes.size(); valid = valid_prefix_size(bytes)) {
    out.append(bytes.substr(0, valid)).append(replacement);
    bytes.remove_prefix(valid + 1);
  }
  return out.append(bytes);
}

std::string_view without_bom(std::string_view text) {
  return text.starts_with(bom) ? text.substr(bom.size()) : text;
}

std::string_view head(std::string_view text, size_t size) {
  if (size >= text.size()) return text;
  for (size_t back = 0; back < max_continuation_bytes && size > 0 && is_continuation(text[size]); ++back)
    --size;
  return text.substr(0, size);
}

std::string_view tail(std::string_view text, size_t size) {
  if (size >= text.size()) return text;
  text.remove_prefix(text.size() - size);
  for (size_t skipped = 0; skipped < max_continuation_bytes && !text.empty() && is_continuation(text[0]);
       ++skipped) {
    text.remove_prefix(1);
  }
  return text;
}

std::string fold(std::string_view text) {
  if (std::ranges::none_of(text, [](char byte) { return byte & 0x80; })) return lowercase(text);
  const std::string valid = repair(text);
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> folded(utf8proc_NFKC_Casefold(bytes_of(valid)),
                                                                  std::free);
  if (!folded) throw std::bad_alloc();
  return reinterpret_cast<const char*>(folded.get());
}

std::string printable(std::string_view text) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string out;
  while (!text.empty()) {
    const auto [code, bytes] = take_character(text);
    if (code < 0) {
      out += replacement;
    } else if (!is_control(code)) {
      out += bytes;
    } else if (code != '\r' || !text.starts_with('\n')) {
      out += concat("\\x", digits[code >> 4], digits[code & 15]);
    }
  }
  return out;
}

bool is_plain_line(std::string_view text, size_t cells) {
  bool plain = text.size() <= cells && !text.ends_with(' ');
  char before = ' ';
  for (const char c : text.substr(0, cells))
    plain &= is_plain(c) && (std::exchange(before, c) != ' ' || c != ' ');
  return plain;
}

std::string one_line(std::string_view text, size_t cells) {
  if (cells == 0) return "";
  if (is_plain_line(text, cells)) return std::string(text);
  constexpr size_t generous_bytes_per_cell = 16;
  const std::string_view start = head(text, std::min(cells, text.size()) * generous_bytes_per_cell);
  std::string line = printable(join(split(start, "\r\n\t "), " "));
  if (width(line) <= cells && start.size() == text.size()) return line;
  std::string out;
  size_t used = 1;
  for (std::string_view rest = line; !rest.empty();) {
    const Character character = take_character(rest);
    used += utf8proc_charwidth(character.code);
    if (used > cells) break;
    out += character.bytes;
  }
  return out + "…";
}

size_t width(std::string_view text) {
  if (std::ranges::all_of(text, is_plain)) return text.size();
  size_t cells = 0;
  while (!text.empty()) {
    const int32_t code = take_character(text).code;
    cells += code < 0 ? 1 : utf8proc_charwidth(code);
  }
  return cells;
}

}  // namespace zero::utf8
