#pragma once

#include <memory>

#include "map/lines.hpp"

struct csv_parser;

namespace zero::map {

struct Row {
  size_t line = 0;  ///< where it starts
  Strings cells;

  /// How many cells are not blank.
  size_t filled() const;
};

/// Joins lines of CSV into rows.
class Rows {
 public:
  /// If it `trims`, spaces around a cell are no part of it.
  Rows(char delimiter, bool trims);

  /// The row that this line ends, if any. A blank line gives a row with no cells.
  std::optional<Row> add(std::string_view line, size_t number);
  /// Throws if a quote is still open.
  void finish() const;

 private:
  std::unique_ptr<csv_parser, void (*)(csv_parser*)> parser_;
  char delimiter_;
  bool trims_;
  Row row_;
  size_t size_ = 0;  ///< of the row so far; 0 between rows
};

}  // namespace zero::map
