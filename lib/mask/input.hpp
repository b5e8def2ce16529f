#pragma once

#include <string_view>

#include "base/ascii.hpp"
#include "mask/spans.hpp"

namespace zero::mask {

/// The text under search. Every rule reads ahead through `at`, which gives them all two properties:
/// - A rule that looks past the end of an unfinished text starves it. What the rule concluded is then void,
///   and it runs again when there is more. So a stream is masked as the whole text would be.
/// - No rule reads through a placeholder, so masking twice is the same as masking once.
class Input {
 public:
  static constexpr int end = -1;
  static constexpr int masked = -2;
  /// How far a rule may look back from where it starts.
  static constexpr size_t max_look_back = 64;

  Input(std::string_view text, bool finished) : text_(text), finished_(finished) {}

  std::string_view text() const { return text_; }
  std::string_view text(Span span) const { return text_.substr(span.begin, span.end - span.begin); }
  bool starved() const { return starved_; }

  /// The byte there, or `end`, or `masked` where a placeholder starts.
  int at(size_t position) {
    if (position >= text_.size()) {
      starved_ = !finished_;
      return end;
    }
    if (text_[position] == placeholder[0] && has_placeholder(position)) return masked;
    return static_cast<unsigned char>(text_[position]);
  }

  /// The byte that is `distance` before `position`, or `end`.
  int before(size_t position, size_t distance = 1) const {
    return distance > position ? end : static_cast<unsigned char>(text_[position - distance]);
  }

  bool has(size_t position, std::string_view word) {
    for (const char c : word) {
      if (at(position++) != c) return false;
    }
    return true;
  }

  bool has_in_any_case(size_t position, std::string_view lowercase_word) {
    for (const char c : lowercase_word) {
      if (ascii::to_lower(at(position++)) != c) return false;
    }
    return true;
  }

  /// Where the run of at most `limit` bytes that `belongs` accepts ends.
  template <typename Test>
  size_t skip(size_t position, size_t limit, Test belongs) {
    for (limit += position; position < limit && belongs(at(position));) ++position;
    return position;
  }

  bool is_inside_placeholder(size_t position) {
    for (size_t back = 1; back < placeholder.size() && back <= position; ++back) {
      if (text_[position - back] == placeholder[0]) return has_placeholder(position - back);
    }
    return false;
  }

 private:
  bool has_placeholder(size_t position) {
    const std::string_view there = text_.substr(position, placeholder.size());
    if (!finished_ && there.size() < placeholder.size() && placeholder.starts_with(there)) starved_ = true;
    return there == placeholder;
  }

  std::string_view text_;
  bool finished_;
  bool starved_ = false;
};

}  // namespace zero::mask
