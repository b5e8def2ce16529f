#pragma once

#include <string_view>

// Classes of characters that, unlike those of <cctype>, take any int and know no locale.
namespace zero::ascii {

constexpr bool is_digit(int c) {
  return c >= '0' && c <= '9';
}
constexpr bool is_lower(int c) {
  return c >= 'a' && c <= 'z';
}
constexpr bool is_upper(int c) {
  return c >= 'A' && c <= 'Z';
}
constexpr bool is_letter(int c) {
  return is_lower(c) || is_upper(c);
}
constexpr bool is_alnum(int c) {
  return is_letter(c) || is_digit(c);
}
constexpr bool is_blank(int c) {
  return c == ' ' || c == '\t';
}
constexpr int to_lower(int c) {
  return is_upper(c) ? c - 'A' + 'a' : c;
}

constexpr bool is_one_of(int c, std::string_view characters) {
  for (const char character : characters) {
    if (c == character) return true;
  }
  return false;
}

/// -1 if `c` is no hexadecimal digit.
constexpr int hex_value(int c) {
  if (is_digit(c)) return c - '0';
  return to_lower(c) >= 'a' && to_lower(c) <= 'f' ? to_lower(c) - 'a' + 10 : -1;
}

}  // namespace zero::ascii
