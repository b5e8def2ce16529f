#pragma once

#include <optional>

#include "chat/line_wrapper.hpp"

namespace zero::chat {

/// Renders Markdown as it streams. A row that has been given is final, and what is held back is bounded, so
/// the work is linear in the text's length. How the text is cut into deltas makes no difference.
class Markdown {
 public:
  explicit Markdown(bool styled) : styled_(styled) {}

  /// Gives the rows that have become final.
  Strings feed(std::string_view delta, size_t columns);
  /// The rest, as it would look if the text ended here.
  Strings rest(size_t columns) const;

 private:
  bool is_ripe(char next) const;
  void flush();
  void end_line();
  void end_table();
  bool take_whole_line(std::string_view line);
  bool take_fence(std::string_view line);
  std::string_view open_line(std::string_view text);
  std::string_view open_prose(std::string_view text);

  bool styled_;
  size_t columns_ = 0;
  Strings rows_;
  std::string held_;                 ///< the part of the line that is not yet in `flow_`
  std::optional<LineWrapper> flow_;  ///< once the kind of line is known
  std::string_view style_;
  bool is_code_ = false;
  std::string fence_;  ///< what opened the code block that we are in
  bool is_diff_ = false;
  bool in_list_ = false;
  bool has_text_ = false;
  bool owes_blank_ = false;
  Strings table_;
};

}  // namespace zero::chat
