#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace zero::chat {

struct KeyPress {
  enum class Kind {
    text,
    enter,
    tab,
    left,
    right,
    up,
    down,
    word_left,
    word_right,
    home,
    end,
    backspace,
    erase,
    erase_word,
    erase_to_start,
    erase_to_end,
    yank,
    interrupt,
    end_of_input,
    suspend,
    clear_screen,
    unknown,
  };
  Kind kind;
  std::string text;  ///< a character, a line end or a whole paste
};

/// Turns what a terminal sends into keys.
class KeyReader {
 public:
  void feed(std::string_view bytes);
  /// Nothing until a whole key has come.
  std::optional<KeyPress> next();
  /// After a pause, an escape is a key of its own and not the start of another.
  void forget_lone_escape();

 private:
  std::optional<KeyPress> next_paste();

  std::string bytes_;
  size_t taken_ = 0;
  size_t searched_ = 0;  ///< bytes of an open paste that don't start its end
};

}  // namespace zero::chat
