#pragma once

#include <string>
#include <string_view>

#include "base/text.hpp"
#include "workspace/workspace.hpp"

namespace zero::tools {

/// Reads a file of any size in blocks of whole lines, in bounded memory. A line longer than `max_line` comes
/// in pieces. One reader can serve many files, and keeps its buffer.
class BlockReader {
 public:
  static constexpr size_t max_line = MiB;

  void start(const workspace::OpenFile& file, std::string_view name);
  /// Empty at the end of the file. Valid until the next call.
  std::string_view next();
  /// Where in the file the last block began.
  size_t offset() const { return offset_; }
  bool is_last() const { return at_end_ && given_ == filled_; }

 private:
  int fd_ = -1;
  std::string name_;
  std::string buffer_;
  size_t size_ = 0;
  size_t offset_ = 0;
  size_t given_ = 0;
  size_t filled_ = 0;
  bool at_end_ = false;
};

/// Text files have no NUL near their start.
bool looks_binary(std::string_view start);

}  // namespace zero::tools
