#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "mask/spans.hpp"

// A terminal's escape sequences, which may split a secret without showing.
namespace zero::mask {

constexpr char escape_character = '\x1b';
/// The colours in which `git diff --color-words` sets the old and the new half of a changed word side by
/// side.
constexpr std::string_view removed_colour = "\x1b[31m";
constexpr std::string_view added_colour = "\x1b[32m";

/// A text without its escape sequences, and the way back to the positions in the original.
class VisibleText {
 public:
  /// Also leaves out short pieces that are set in one of `dropped_colours`. If the text is not `finished`, it
  /// stops before a sequence that is incomplete.
  VisibleText(std::string_view original, bool finished,
              std::initializer_list<std::string_view> dropped_colours = {});

  const std::string& text() const { return text_; }
  /// Where the byte at `position` is in the original.
  size_t to_original(size_t position) const;
  /// The position of the first visible byte at or after `position` of the original.
  size_t from_original(size_t position) const;

 private:
  /// A run of visible bytes, by where it starts in both texts.
  struct Run {
    size_t visible;
    size_t original;
  };

  std::string text_;
  std::vector<Run> runs_;
};

std::string without_colours(std::string_view text);
/// The colour codes that start in `range` and end by `limit`. They are kept when the secret around them is
/// masked, or the colour that one of them ends would run on.
std::string colours_in(std::string_view text, Span range, size_t limit);

}  // namespace zero::mask
