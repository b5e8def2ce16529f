#pragma once

#include "chat/ink.hpp"

namespace zero::chat {

/// Wraps one line of styled text into rows. It holds only what has not yet filled a row.
class LineWrapper {
 public:
  enum class Breaks { between_words, anywhere };

  /// `lead` starts the first row, and `hang` the others.
  LineWrapper(std::string lead, std::string hang, Breaks breaks)
      : lead_(std::move(lead)), hang_(std::move(hang)), breaks_(breaks) {}
  /// For a line of code, whose indentation the rows after the first keep.
  static LineWrapper for_code(std::string_view line);

  void add(std::string_view text, std::string_view style);
  void take_full_rows(size_t columns, Strings& rows);
  void finish(size_t columns, Strings& rows);

 private:
  struct Cell {
    std::string text;
    std::string style;
    size_t width;
  };

  size_t end_of_row(size_t start, size_t columns);
  bool may_break_before(size_t index) const;
  std::string take_row(size_t start, size_t end);

  std::string lead_;
  std::string hang_;
  Breaks breaks_;
  std::vector<Cell> cells_;
  bool has_rows_ = false;
};

/// Lines of prose. Those after the first are indented as far as `lead`.
Strings prose_rows(std::string_view text, std::string_view style, size_t columns,
                   const std::string& lead = "");
Strings code_rows(std::string_view text, std::string_view style, size_t columns);
/// A patch as git prints one.
Strings diff_rows(std::string_view patch, size_t columns);
/// For a line inside a hunk.
std::string_view diff_style(std::string_view line);

}  // namespace zero::chat
