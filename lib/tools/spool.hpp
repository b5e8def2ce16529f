#pragma once

#include <string>
#include <string_view>

#include "base/utf8.hpp"
#include "protocol/tool.hpp"
#include "tools/context.hpp"

namespace zero::tools {

/// At most the last `size` bytes, from the start of a line where there is one near.
std::string_view whole_lines_at_end(std::string_view text, size_t size);

struct Excerpt {
  std::string text;  ///< valid UTF-8
  bool truncated = false;
  Path file;  ///< holds the whole, if this is truncated; `text` names it
};

/// Takes a stream of any length in bounded memory, masking it and escaping its stray bytes as it comes. If it
/// outgrows `limit`, all of it goes to a file that the tools can read, and the excerpt is its head, its tail
/// and that file's path.
class Spool {
 public:
  /// `name` starts the file's name.
  Spool(Context& context, std::string name, size_t limit, mask::Origin origin = mask::Origin::command);

  void add(std::string_view bytes);
  /// How many bytes were added.
  size_t size() const { return added_; }
  /// After finish(): the line of the first stray byte, or 0.
  size_t first_stray_line() const { return escaper_.first_stray_line(); }
  Excerpt finish();

 private:
  void keep(std::string_view text);
  void start_file();

  Context& context_;
  std::string name_;
  size_t limit_;
  size_t end_size_;  ///< of the head, and of the tail
  mask::MaskingStream masking_;
  utf8::Escaper escaper_;
  std::string head_;  ///< everything, until there is a file
  std::string tail_;
  size_t added_ = 0;
  size_t size_ = 0;  ///< of the text as it is kept
  size_t newlines_ = 0;
  Path path_;
  os::Fd file_;
};

/// `text` as the result of a call, spooled if it is too long for one.
ToolOutput output_within_bounds(Context& context, std::string_view text);

}  // namespace zero::tools
