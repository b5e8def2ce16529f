#pragma once

#include "base/text.hpp"
#include "chat/keys.hpp"

namespace zero::chat {

/// The rows at the foot of the transcript, which are drawn anew at each change.
struct LiveRows {
  Strings rows;
  size_t cursor_row = 0;
  /// The start of that row. Printing it again finds the cursor's column, whatever widths the terminal
  /// assumes.
  std::string before_cursor;
};

/// The text that is being typed. libedit would need a terminfo entry and a locale on the host, takes a paste
/// for typing, and can't share the screen with an answer that streams.
class LineEditor {
 public:
  /// Keys that don't edit are passed over. Up and down move between lines, and from there through the
  /// history.
  void press(const KeyPress& key);
  void insert(std::string_view text) { before_ += text; }
  std::string text() const { return before_ + after_; }
  const std::string& before_cursor() const { return before_; }
  bool is_empty() const { return before_.empty() && after_.empty(); }
  /// Gives the text, and moves it to the history.
  std::string take();
  /// Older entries, oldest first.
  void prepend_history(const Strings& entries);

  /// Adds its rows, the first of which starts with `lead`.
  void draw(const std::string& lead, size_t columns, LiveRows& live) const;

 private:
  void move_left(size_t bytes);
  void move_right(size_t bytes);
  void move_up();
  void move_down();
  void seek_column(size_t column);
  void recall(size_t age);
  void kill_left(size_t bytes);
  size_t to_line_start() const;
  size_t to_line_end() const;

  std::string before_;
  std::string after_;
  std::string killed_;
  Strings history_;
  size_t age_ = 0;  ///< how far back in the history; 0 for the draft
  std::string draft_;
};

}  // namespace zero::chat
