#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "mask/input.hpp"

namespace zero::mask {

/// What a piece of text stands for: a byte, the bytes of one character, or nothing.
struct Reading {
  size_t end;
  size_t size = 0;
  std::array<char, 4> bytes{};

  std::string_view meaning() const { return {bytes.data(), size}; }
};

constexpr bool starts_escape(int c) {
  return c == '%' || c == '\\' || c == '+';
}
constexpr bool is_line_break(int c) {
  return c == '\n' || c == '\r';
}

/// The escape at `position`, as in URLs, forms, JSON, C, shells or systemd.
std::optional<Reading> read_escape(Input& input, size_t position);
/// The same for an escape whose own characters were escaped, as in `%252F` or `\\\/`.
std::optional<Reading> read_double_escape(Input& input, size_t position);

/// Whether what precedes `position` looks like a full line of base64 or hex.
bool ends_encoded_line(const Input& input, size_t position);
/// The line break, raw or escaped, and the indentation with which an encoder wrapped its output.
std::optional<Reading> read_wrap(Input& input, size_t position);

std::string percent_decoded(std::string_view text);

}  // namespace zero::mask
