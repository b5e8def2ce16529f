#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "base/regex.hpp"
#include "base/text.hpp"

namespace zero::tools {

/// Finds the lines that match a regular expression. Where every match must hold one of a few strings, it
/// scans for those with vector instructions and shows RE2 only their lines, which is many times faster.
class LineSearch {
 public:
  LineSearch(const std::string& pattern, bool ignore_case);

  using Visit = std::function<bool(std::string_view line, std::string_view match)>;

  /// Calls `visit` with each matching line of `text`, without its ending, and the match, until it returns
  /// false. Returns false if it did. A stray byte matches `.`, the pattern \xNN and the text of its escape.
  bool each_match(std::string_view text, const Visit& visit) const;
  bool found_in(std::string_view text) const {
    return !each_match(text, [](auto...) { return false; });
  }

 private:
  bool each_clean_match(std::string_view text, const Visit& visit) const;
  std::optional<std::string_view> match_among_strays(std::string_view line) const;
  size_t next_candidate(std::string_view text, size_t from, bool by_line) const;

  Regex regex_;
  Strings required_;
  bool seeks_backslash_;
  bool anchors_line_end_;
  bool anchors_text_;  ///< to the ends of whatever it is given, so it must be given single lines
};

}  // namespace zero::tools
