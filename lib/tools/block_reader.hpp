#pragma once

#include <string>
#include <string_view>

#include "base/binary.hpp"
#include "base/text.hpp"
#include "workspace/workspace.hpp"

namespace zero::tools {

/// Reads a file of any size in blocks of whole lines, in bounded memory. A line longer than `max_line` comes
/// in pieces. One reader can serve many files, and keeps its buffer.
class BlockReader {
 public:
  static constexpr size_t max_line = MiB;
  /// How much text on either side of a part is enough to recognise a secret that straddles its edge.
  static constexpr size_t margin = 16 * KiB;

  void start(const workspace::OpenFile& file, std::string_view name);
  /// Empty at the end of the file. Valid until the next call.
  std::string_view next();
  /// Where in the file the last block began.
  size_t offset() const { return offset_ + start_; }
  /// The last block with the text before it, and what has been read after it.
  std::string_view surroundings() const { return {buffer_.data(), filled_}; }
  bool is_last() const { return at_end_ && given_ == filled_; }

 private:
  int fd_ = -1;
  std::string name_;
  std::string buffer_;
  size_t size_ = 0;
  size_t offset_ = 0;  ///< of the buffer in the file
  size_t start_ = 0;   ///< of the last block in the buffer
  size_t given_ = 0;   ///< its end
  size_t filled_ = 0;
  bool at_end_ = false;
};

/// Nothing if a file that begins so is read as text, as one with no NUL near its start always is.
std::optional<BinaryFormat> binary_format_of_file(std::string_view start);

}  // namespace zero::tools
