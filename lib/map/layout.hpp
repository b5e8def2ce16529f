#pragma once

#include "map/rows.hpp"

namespace zero::map {

/// How many lines it takes to see how a table is laid out.
constexpr size_t lines_in_sample = 30;

/// How a table is written.
struct Dialect {
  char delimiter = ',';
  bool has_spaces = false;       ///< after each delimiter
  bool names_delimiter = false;  ///< in a first line such as "sep=;"
  bool has_bom = false;
  bool has_crlf = false;
};

struct Layout {
  Dialect dialect;
  Row header;                      ///< with no cells if the table is empty
  std::vector<Row> rows;           ///< those of the sample that follow the header, but for the empty ones
  bool is_header_guessed = false;  ///< a title is above it, or it may be one
};

/// Finds the delimiter, among `delimiters`, and the header in the first lines of a table. What could be read
/// in two ways is a bad_line().
Layout layout_of(const Strings& lines, std::string_view delimiters);

/// `name`, with a number after it if it is among `taken`.
std::string unique_name(std::string_view name, const Strings& taken);

}  // namespace zero::map
