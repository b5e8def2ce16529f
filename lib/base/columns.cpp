#include "base/columns.hpp"

#include <algorithm>
#include "base/utf8.hpp"

namespace zero {

void Columns::add(std::string_view cell, size_t most_cells) {
  const std::string line = utf8::one_line(cell, most_cells);
  bytes_ += line;
  cells_.push_back({line.size(), utf8::width(line)});
  if (column_ == widths_.size()) widths_.push_back(0);
  widths_[column_] = std::max(widths_[column_], cells_.back().width);
  ++column_;
}

void Columns::end_row() {
  if (column_ == 0) add("");
  cells_.back().ends_row = true;
  column_ = 0;
}

std::string Columns::text() const {
  std::string text;
  text.reserve(bytes_.size() + 4 * cells_.size());
  size_t at = 0;
  size_t column = 0;
  for (const Cell& cell : cells_) {
    text.append(bytes_, at, cell.size).append(widths_[column++] + 2 - cell.width, ' ');
    at += cell.size;
    if (!cell.ends_row) continue;
    text.resize(text.find_last_not_of(' ') + 1);
    text += '\n';
    column = 0;
  }
  return text;
}

}  // namespace zero
