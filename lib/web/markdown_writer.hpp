#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace zero::web {

/// Lays text out as a browser does: white space and breaks collapse, and what stays empty leaves no trace.
class MarkdownWriter {
 public:
  /// Written around some text, and before each of its later lines.
  struct Frame {
    std::string opener;
    std::string closer;
    std::string indent;
  };

  void open(Frame frame);
  void close();
  void add_words(std::string_view text);
  /// As it is, between fences.
  void add_code_block(std::string_view code);
  /// 1 for a new line, 2 for a new paragraph.
  void add_break(int lines);
  void start_row();
  void start_cell();
  void end_row();

  const std::string& text() const { return out_; }

 private:
  void put(std::string_view text);

  std::string out_;
  std::vector<Frame> frames_;
  size_t opened_ = 0;    ///< how many of the frames have been written
  size_t too_deep_ = 0;  ///< frames that are open but not kept
  int breaks_ = 0;
  bool space_ = false;
  bool starts_row_ = false;
  bool starts_cell_ = false;
};

}  // namespace zero::web
