#include "base/utf8.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>
#include <cstring>
#include <memory>

#include "base/text.hpp"

namespace zero::utf8 {
namespace {

constexpr std::string_view replacement = "\uFFFD";
constexpr size_t max_continuation_bytes = 3;
constexpr size_t longest_spelt_nul_run = 16;

struct Character {
  int32_t code;  ///< negative for a stray byte
  std::string_view bytes;
};

const utf8proc_uint8_t* bytes_of(std::string_view text) {
  return reinterpret_cast<const utf8proc_uint8_t*>(text.data());
}

Character take_code_point(std::string_view& text) {
  int32_t code = static_cast<unsigned char>(text.front());
  const auto size = code < 0x80 ? 1 : utf8proc_iterate(bytes_of(text), std::ssize(text), &code);
  const Character character{size > 0 ? code : -1, text.substr(0, size > 0 ? size : 1)};
  text.remove_prefix(character.bytes.size());
  return character;
}

size_t valid_prefix_size(std::string_view bytes) {
  for (std::string_view rest = bytes; !rest.empty();) {
    if (take_code_point(rest).code < 0) return bytes.size() - rest.size() - 1;
  }
  return bytes.size();
}

bool is_continuation(char byte) {
  return (byte & 0xC0) == 0x80;
}

/// How many bytes at the end of `bytes` start a character that needs more of them.
size_t unfinished_size(std::string_view bytes) {
  for (size_t size = 1; size <= std::min(max_continuation_bytes, bytes.size()); ++size) {
    const char byte = bytes[bytes.size() - size];
    if (!is_continuation(byte))
      return std::cmp_greater(std::countl_one(static_cast<uint8_t>(byte)), size) ? size : 0;
  }
  return 0;
}

using Stride = std::array<uint64_t, 4>;

/// Whether a stride is all ASCII with no NUL. grep asks this of every byte that it reads.
bool is_plain_stride(const char* text) {
  Stride words;
  std::memcpy(words.data(), text, sizeof words);
  uint64_t bits = 0;
  for (const uint64_t word : words) bits |= word | (word - 0x0101010101010101);
  return (bits & 0x8080808080808080) == 0;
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

size_t find_stray(std::string_view bytes) {
  for (std::string_view rest = bytes; !rest.empty();) {
    while (rest.size() >= sizeof(Stride) && is_plain_stride(rest.data())) rest.remove_prefix(sizeof(Stride));
    for (size_t taken = 0; taken < sizeof(Stride) && !rest.empty(); ++taken) {
      if (take_code_point(rest).code <= 0) return bytes.size() - rest.size() - 1;
    }
  }
  return npos;
}

size_t first_stray_line(std::string_view bytes) {
  const size_t stray = find_stray(bytes);
  return stray == npos ? 0 : std::ranges::count(bytes.substr(0, stray), '\n') + 1;
}

std::string escape_of(char byte) {
  constexpr std::string_view digits = "0123456789abcdef";
  return {'\\', 'x', digits[byte >> 4 & 15], digits[byte & 15]};
}

std::string escaped(std::string_view bytes) {
  if (find_stray(bytes) == npos) return std::string(bytes);
  Escaper escaper;
  const std::string most = escaper.feed(bytes);
  return most + escaper.finish();
}

std::string Escaper::feed(std::string_view bytes) {
  const std::string joined = held_.empty() ? "" : concat(held_, bytes);
  if (!held_.empty()) bytes = joined;
  held_ = bytes.substr(bytes.size() - unfinished_size(bytes));
  std::string out;
  convert(bytes.substr(0, bytes.size() - held_.size()), out);
  return out;
}

std::string Escaper::finish() {
  std::string out;
  convert(std::exchange(held_, {}), out);
  end_nul_run(out);
  return out;
}

void Escaper::convert(std::string_view bytes, std::string& out) {
  while (!bytes.empty()) {
    const size_t nuls = std::min(bytes.find_first_not_of('\0'), bytes.size());
    has_stray_ |= nuls > 0;
    nuls_ += nuls;
    bytes.remove_prefix(nuls);
    if (bytes.empty()) return;
    end_nul_run(out);
    const std::string_view clean = bytes.substr(0, find_stray(bytes));
    if (!has_stray_) clean_lines_ += std::ranges::count(clean, '\n');
    out += clean;
    bytes.remove_prefix(clean.size());
    if (bytes.empty() || bytes.front() == '\0') continue;
    has_stray_ = true;
    out += escape_of(bytes.front());
    bytes.remove_prefix(1);
  }
}

/// A crash, or a rotation by truncating, leaves thousands of NULs in a log.
void Escaper::end_nul_run(std::string& out) {
  if (nuls_ > longest_spelt_nul_run)
    out += concat("[", escape_of('\0'), " ", std::exchange(nuls_, 0), " times]");
  for (; nuls_ > 0; --nuls_) out += escape_of('\0');
}

std::string_view without_bom(std::string_view text) {
  return text.starts_with(bom) ? text.substr(bom.size()) : text;
}

std::string_view take_character(std::string_view& text) {
  const std::string_view whole = text;
  take_code_point(text);
  return whole.substr(0, whole.size() - text.size());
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
  std::string out;
  while (!text.empty()) {
    const auto [code, bytes] = take_code_point(text);
    if (code < 0) {
      out += replacement;
    } else if (!is_control(code)) {
      out += bytes;
    } else if (code != '\r' || !text.starts_with('\n')) {
      out += escape_of(static_cast<char>(code));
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
    const Character character = take_code_point(rest);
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
    const int32_t code = take_code_point(text).code;
    cells += code < 0 ? 1 : utf8proc_charwidth(code);
  }
  return cells;
}

}  // namespace zero::utf8
