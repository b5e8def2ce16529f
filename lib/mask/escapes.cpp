#include "mask/escapes.hpp"

#include <cstdint>

namespace zero::mask {
namespace {

/// Takes bytes from the input: as they stand, or with one layer of escapes undone.
class Cursor {
 public:
  Cursor(Input& input, size_t position, bool unescapes)
      : input_(&input), position_(position), unescapes_(unescapes) {}

  size_t position() const { return position_; }

  int take() {
    const int byte = input_->at(position_);
    const auto escape = unescapes_ && starts_escape(byte) ? read_escape(*input_, position_) : std::nullopt;
    if (!escape || escape->size != 1) {
      ++position_;
      return byte;
    }
    position_ = escape->end;
    return static_cast<unsigned char>(escape->bytes[0]);
  }

  /// Takes nothing unless all the digits are there.
  std::optional<uint32_t> take_number(int digits, int base) {
    Cursor ahead = *this;
    uint32_t number = 0;
    for (int i = 0; i < digits; ++i) {
      const int digit = ascii::hex_value(ahead.take());
      if (digit < 0 || digit >= base) return std::nullopt;
      number = number * base + digit;
    }
    *this = ahead;
    return number;
  }

 private:
  Input* input_;
  size_t position_;
  bool unescapes_;
};

std::optional<Reading> as_byte(std::optional<uint32_t> value, const Cursor& after) {
  if (!value) return std::nullopt;
  return Reading{after.position(), 1, {static_cast<char>(*value)}};
}

std::optional<Reading> as_character(std::optional<uint32_t> code, const Cursor& after) {
  if (!code || *code < 0x80) return as_byte(code, after);
  Reading reading{after.position(), *code < 0x800 ? 2U : *code < 0x10000 ? 3U : 4U};
  uint32_t bits = *code;
  for (size_t i = reading.size - 1; i > 0; --i, bits >>= 6) {
    reading.bytes[i] = static_cast<char>(0x80 | (bits & 0x3F));
  }
  reading.bytes[0] = static_cast<char>((0xF00 >> reading.size) | bits);
  return reading;
}

/// What follows `\u`, joined with the second half if it is the first of a surrogate pair.
std::optional<uint32_t> take_utf16(Cursor& cursor) {
  const std::optional<uint32_t> high = cursor.take_number(4, 16);
  if (!high || (*high & 0xFC00) != 0xD800) return high;
  if (cursor.take() != '\\' || ascii::to_lower(cursor.take()) != 'u') return std::nullopt;
  const std::optional<uint32_t> low = cursor.take_number(4, 16);
  if (!low) return std::nullopt;
  return 0x10000 + ((*high & 0x3FF) << 10) + (*low & 0x3FF);
}

std::optional<Reading> octal_byte(Cursor cursor) {
  std::optional<uint32_t> value;
  for (int digits = 3; digits > 0 && !value; --digits) value = cursor.take_number(digits, 8);
  return as_byte(value, cursor);
}

std::optional<Reading> after_backslash(Cursor& cursor) {
  constexpr std::string_view letters = "abefnrstv";
  constexpr std::string_view meanings = "\a\b\x1b\f\n\r \t\v";
  const Cursor start = cursor;
  const int next = cursor.take();
  if (next >= '0' && next <= '7') return octal_byte(start);
  if (next < 0) return std::nullopt;
  if (!ascii::is_letter(next)) return as_byte(next, cursor);
  if (next == 'U') {
    Cursor wide = cursor;
    const std::optional<uint32_t> code = wide.take_number(8, 16);
    if (code && *code <= 0x10FFFF) return as_character(code, wide);
  }
  const char letter = static_cast<char>(ascii::to_lower(next));
  if (letter == 'u') return as_character(take_utf16(cursor), cursor);
  if (letter == 'x') return as_byte(cursor.take_number(2, 16), cursor);
  if (!ascii::is_one_of(letter, letters)) return std::nullopt;
  return as_byte(meanings[letters.find(letter)], cursor);
}

std::optional<Reading> take_escape(Cursor cursor) {
  switch (cursor.take()) {
    case '%': return as_byte(cursor.take_number(2, 16), cursor);
    case '+': return as_byte(' ', cursor);
    case '\\': return after_backslash(cursor);
    default: return std::nullopt;
  }
}

}  // namespace

std::optional<Reading> read_escape(Input& input, size_t position) {
  return take_escape(Cursor(input, position, false));
}

std::optional<Reading> read_double_escape(Input& input, size_t position) {
  return take_escape(Cursor(input, position, true));
}

bool ends_encoded_line(const Input& input, size_t position) {
  constexpr size_t shortest_line = 40;
  for (size_t distance = 1; distance <= shortest_line; ++distance) {
    const int c = input.before(position, distance);
    if (!ascii::is_alnum(c) && !ascii::is_one_of(c, "+/-_\\%")) return false;
  }
  return true;
}

std::optional<Reading> read_wrap(Input& input, size_t position) {
  constexpr size_t deepest_indentation = 32;
  Cursor cursor(input, position, true);
  int c = cursor.take();
  if (!is_line_break(c) || !ends_encoded_line(input, position)) return std::nullopt;
  if (c == '\r') c = cursor.take();
  if (c != '\n') return std::nullopt;
  return Reading{input.skip(cursor.position(), deepest_indentation, ascii::is_blank)};
}

std::string percent_decoded(std::string_view text) {
  Input input(text, true);
  std::string out;
  for (size_t position = 0; position < text.size();) {
    const auto escape = text[position] == '%' ? read_escape(input, position) : std::nullopt;
    out += escape ? escape->bytes[0] : text[position];
    position = escape ? escape->end : position + 1;
  }
  return out;
}

}  // namespace zero::mask
