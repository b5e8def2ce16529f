#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace zero::dotenv {

struct Assignment {
  std::string name;
  std::string value;    ///< unquoted exactly once
  std::string written;  ///< as it stands in the file: with its escapes, but not its quotes or comment
  size_t line;          ///< where it starts, from 1
};

/// The NAME=value lines of a file as people save one: with a BOM, CRLF, `export`, blanks round the `=`,
/// comments, and quotes, which may span lines. A repeated name is listed each time, and other lines are
/// skipped. Nothing is expanded.
std::vector<Assignment> parse(std::string_view text);

}  // namespace zero::dotenv
