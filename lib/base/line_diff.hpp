#pragma once

#include <string_view>
#include <vector>

namespace zero {

struct DiffLine {
  char sign;              ///< ' ', '-' or '+'
  std::string_view text;  ///< a view into the old text or, for '+', the new; with its line end, if it has one
};

/// All the lines of both texts, in the order of a diff. It is a shortest one unless the texts differ in
/// thousands of lines, so that time and memory stay bounded.
std::vector<DiffLine> diff_lines(std::string_view before, std::string_view after);

}  // namespace zero
