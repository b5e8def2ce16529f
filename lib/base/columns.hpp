#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace zero {

/// Aligns cells that are added row by row. Each is made printable and kept to one line.
class Columns {
 public:
  void add(std::string_view cell, size_t most_cells = 1000);
  void end_row();
  std::string text() const;

 private:
  struct Cell {
    size_t size;
    size_t width;
    bool ends_row = false;
  };

  std::string bytes_;  ///< of all cells, since a string for each is slow by the thousand
  std::vector<Cell> cells_;
  std::vector<size_t> widths_;
  size_t column_ = 0;
};

}  // namespace zero
