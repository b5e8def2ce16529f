#include "scan/words.hpp"

#include <array>

#include "base/ascii.hpp"
#include "scan/decoding.hpp"
#include "scan/unicode.hpp"

namespace zero::scan {
namespace {

/// The lower-case form of a letter or digit, and 0 for all else.
constexpr auto word_characters = [] {
  std::array<char, 256> table{};
  for (int c = 0; c < 256; ++c) table[c] = static_cast<char>(ascii::is_alnum(c) ? ascii::to_lower(c) : 0);
  return table;
}();

/// The same, but with a space for what only separates words. 0 is left for the signs that need a look.
constexpr auto plain_characters = [] {
  std::array<char, 256> table = word_characters;
  for (int c = 0; c < 256; ++c) {
    if (table[c] == 0 && !ascii::is_one_of(c, "'@$<>[]:.!?;\n")) table[c] = ' ';
  }
  return table;
}();

class WordWriter {
 public:
  /// No byte gives more than a character and a space.
  explicit WordWriter(std::string_view text) : text_(text), out_(2 * text.size() + 8, ' ') {}

  std::string write() && {
    add_mark('.');
    for (copy_plain_words(); at_ < text_.size(); copy_plain_words())
      letter_at(at_) != 0 ? add_word() : add_punctuation();
    out_.resize(size_);
    return std::move(out_);
  }

 private:
  char byte_at(size_t at) const { return at < text_.size() ? text_[at] : '\n'; }
  char letter_at(size_t at) const { return word_characters[static_cast<unsigned char>(byte_at(at))]; }

  /// The quick way through most of a text, with no branch at the end of each word. It stops at a sign or a
  /// lone letter, and leaves a word that it is in to add_word().
  void copy_plain_words() {
    const auto plain = [text = text_](size_t at) {
      return plain_characters[static_cast<unsigned char>(text[at])];
    };
    char* const out = out_.data();
    size_t at = at_;
    size_t size = size_;
    for (unsigned in_word = 0; at + 1 < text_.size(); ++at) {
      const char c = plain(at);
      const unsigned is_letter = c > ' ';
      if ((c == 0) | (is_letter & ~in_word & (plain(at + 1) <= ' '))) break;
      out[size] = c;
      size += is_letter | in_word;
      in_word = is_letter;
    }
    for (; out[size - 1] != ' '; --size) --at;
    at_ = at;
    size_ = size;
  }

  void add_word() {
    const bool is_lone = letter_at(at_ + 1) == 0 && !continues_word(at_ + 1);
    if (is_lone && at_ == next_spaced_letter_) --size_;
    if (is_lone) next_spaced_letter_ = at_ + 2;
    while (true) {
      copy_letters();
      if (!continues_word(at_)) break;
      const char sign = text_[at_++];
      if (sign != '\'') out_[size_++] = sign == '$' ? 's' : 'a';
    }
    out_[size_++] = ' ';
  }

  void copy_letters() {
    char* const start = &out_[size_];
    char* next = start;
    for (const unsigned char byte : text_.substr(at_)) {
      if (word_characters[byte] == 0) break;
      *next++ = word_characters[byte];
    }
    at_ += next - start;
    size_ += next - start;
  }

  /// As in "don't", "p@ss" and "in$tall".
  bool continues_word(size_t at) const {
    const char sign = byte_at(at);
    return (sign == '\'' || sign == '@' || sign == '$') && letter_at(at + 1) != 0;
  }

  void add_punctuation() {
    const char sign = text_[at_++];
    switch (sign) {
      case ' ': return;
      case '<':
      case '[': return add_mark('<');
      case ']': return add_mark('>');
      case ':': return add_mark(':');
      case '>':
        if (at_ > 1 && text_[at_ - 2] != '\n') add_mark('>');  // unless it quotes a line
        return;
      case '\n':
        if (byte_at(byte_at(at_) == '\r' ? at_ + 1 : at_) == '\n') add_mark('.');
        return;
      case '.':
      case '!':
      case '?':
      case ';':
        if (ascii::is_one_of(byte_at(at_), " \t\r\n\"<") && at_ != next_spaced_letter_) add_mark('.');
        return;
      default: return;
    }
  }

  void add_mark(char mark) {
    next_spaced_letter_ = SIZE_MAX;
    if (size_ > 1 && out_[size_ - 2] == mark) return;
    out_[size_++] = mark;
    out_[size_++] = ' ';
  }

  std::string_view text_;
  size_t at_ = 0;
  size_t next_spaced_letter_ = SIZE_MAX;  ///< where a lone letter would belong to the lone one before it
  std::string out_;
  size_t size_ = 1;
};

}  // namespace

std::string plain_words(std::string_view text) {
  return WordWriter(ascii_likeness(decoded(text))).write();
}

}  // namespace zero::scan
