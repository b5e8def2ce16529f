#pragma once

#include <string_view>

#include "protocol/tool.hpp"
#include "workspace/walk.hpp"

namespace zero::tools {

/// The lines of a listing or a search, bounded in number and size. The result says what it leaves out.
class SearchOutput {
 public:
  SearchOutput(size_t max_lines, size_t max_bytes) : max_lines_(max_lines), max_bytes_(max_bytes) {}

  /// Adds a line, with its stray bytes escaped. False once one no longer fits; the search should stop there.
  bool add(std::string_view bytes);
  /// The same for a line that only surrounds a result, and doesn't count towards their number.
  void add_context(std::string_view bytes);
  bool is_empty() const { return lines_ == 0; }
  bool is_full() const { return lines_ == max_lines_; }
  /// `skipped` says what was passed over, and `advice` how to see more.
  ToolOutput finish(const workspace::WalkReport& walk, const Strings& skipped, std::string_view advice) &&;

 private:
  size_t max_lines_;
  size_t max_bytes_;
  size_t lines_ = 0;
  ToolOutput output_;
};

}  // namespace zero::tools
