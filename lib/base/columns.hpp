#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <string>
#include <string_view>
#include <vector>
#include "base/text.hpp"

namespace zero {

/// Aligns cells that are added row by row. Each is made printable and kept to one line.
class Columns {
 public:
  void add(std::string_view cell, uint16_t most_cells = 1000);
  void end_row();
  /// Hands over the text in pieces of whole lines.
  void write(const std::function<void(std::string_view)>& take) const;

 private:
  struct Cell {
    uint32_t size;
    uint16_t width;
    bool ends_row = false;
  };

  void add_line(std::string_view line, size_t width);

  std::string bytes_;  ///< of all cells, since a string for each is slow by the thousand
  std::deque<Cell> cells_;
  std::vector<size_t> widths_;
  size_t column_ = 0;
};

/// Rows of cells as lines with their columns aligned. Each cell is made printable and kept to one line.
std::string format_table(const std::vector<Strings>& rows);

}  // namespace zero
