#include "chat/ink.hpp"

#include <utf8proc.h>

#include "base/encoding.hpp"
#include "base/utf8.hpp"

namespace zero::chat {
namespace {

constexpr std::string_view emoji_selector = "\uFE0F";

/// Gives the size of the first character.
size_t decode(std::string_view text, int32_t& code) {
  const auto size =
      utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &code);
  if (size < 1) code = 0xFFFD;
  return size < 1 ? 1 : size;
}

/// Spaces of no width, separators of lines, and the controls of direction.
bool deceives(int32_t code) {
  return code == 0x200B || (code >= 0x2028 && code <= 0x202E) || (code >= 0x2060 && code <= 0x2069);
}

}  // namespace

std::string paint(std::string_view text, std::string_view style) {
  return style.empty() || text.empty() ? std::string(text) : concat("\x1b[", style, "m", text, "\x1b[0m");
}

std::string unpainted(std::string_view row) {
  std::string text;
  while (!row.empty()) {
    const auto [before, sequence] = cut(row, '\x1b');
    text += before;
    row = cut(sequence, 'm').second;
  }
  return text;
}

std::string visible(std::string_view text) {
  const std::string line = replace_all(replace_all(utf8::printable(text), "\t", "    "), "\n", " ");
  std::string shown;
  for (std::string_view rest = line; !rest.empty();) {
    int32_t code = 0;
    const size_t size = decode(rest, code);
    if (deceives(code)) {
      shown += "\\u" + to_hex(concat(static_cast<char>(code >> 8), static_cast<char>(code)));
    } else {
      shown += rest.substr(0, size);
    }
    rest.remove_prefix(size);
  }
  return shown;
}

std::vector<std::string_view> clusters_of(std::string_view text) {
  std::vector<std::string_view> clusters;
  int32_t state = 0;
  for (int32_t previous = 0, code = 0; !text.empty(); previous = code) {
    const size_t size = decode(text, code);
    if (clusters.empty() || utf8proc_grapheme_break_stateful(previous, code, &state)) {
      clusters.push_back(text.substr(0, size));
      state = 0;
    } else {
      clusters.back() = {clusters.back().data(), clusters.back().size() + size};
    }
    text.remove_prefix(size);
  }
  return clusters;
}

size_t cells_of(std::string_view row) {
  return utf8::width(replace_all(unpainted(row), emoji_selector, " "));
}

}  // namespace zero::chat
