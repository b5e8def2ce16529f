#include "shell/spelling.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>

#include "base/ascii.hpp"
#include "base/text.hpp"

namespace zero::shell {
namespace {

struct NumericEscape {
  std::string_view prefix;
  int base;
  size_t max_digits;
  unsigned max_value;
};
constexpr std::array<NumericEscape, 4> numeric_escapes{
    {{"x", 16, 2, 0xFF}, {"u", 16, 4, 0x7F}, {"U", 16, 8, 0x7F}, {"", 8, 3, 0777}}};

/// Takes what follows a backslash, if it is an escape.
std::optional<char> take_escape(std::string_view& text) {
  constexpr std::string_view letters = "abeEfnrtv\\'\"?";
  constexpr std::string_view meanings = "\a\b\x1B\x1B\f\n\r\t\v\\'\"?";
  if (text.empty()) return std::nullopt;
  if (const size_t at = letters.find(text[0]); at != std::string_view::npos) {
    text.remove_prefix(1);
    return meanings[at];
  }
  for (const NumericEscape& escape : numeric_escapes) {
    if (!text.starts_with(escape.prefix)) continue;
    const std::string_view digits = text.substr(escape.prefix.size(), escape.max_digits);
    unsigned value = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value, escape.base);
    if (error != std::errc() || value > escape.max_value) break;
    text.remove_prefix(end - text.begin());
    return static_cast<char>(value);
  }
  return std::nullopt;
}

bool is_name_character(char c) {
  return ascii::is_alnum(c) || c == '_';
}

}  // namespace

size_t name_size(std::string_view text) {
  if (text.empty() || ascii::is_digit(text[0])) return 0;
  return std::ranges::find_if_not(text, is_name_character) - text.begin();
}

bool is_assignment(std::string_view text) {
  const size_t size = name_size(text);
  return size > 0 && (text.substr(size).starts_with('=') || text.substr(size).starts_with("+="));
}

std::string unescape(std::string_view text) {
  std::string out;
  while (!text.empty()) {
    const char next = text[0];
    text.remove_prefix(1);
    out += next == '\\' ? take_escape(text).value_or(next) : next;
  }
  return out;
}

std::string quoted(std::string_view text) {
  constexpr std::string_view plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._-+@:,";
  const bool is_plain = !text.empty() && text.find_first_not_of(plain) == npos;
  return is_plain ? std::string(text) : concat("'", replace_all(text, "'", R"('\'')"), "'");
}

std::string quoted_words(const Strings& words) {
  Strings spelt;
  for (const std::string& word : words) spelt.push_back(quoted(std::string_view(word)));
  return join(spelt, " ");
}

}  // namespace zero::shell
