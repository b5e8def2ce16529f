#include "base/columns.hpp"

#include <algorithm>
#include "base/text.hpp"
#include "base/utf8.hpp"

namespace zero {

void Columns::add(std::string_view cell, uint16_t most_cells) {
  if (utf8::is_plain_line(cell, most_cells)) return add_line(cell, cell.size());
  const std::string line = utf8::one_line(cell, most_cells);
  add_line(line, utf8::width(line));
}

void Columns::add_line(std::string_view line, size_t width) {
  bytes_ += line;
  cells_.push_back({static_cast<uint32_t>(line.size()), static_cast<uint16_t>(width)});
  if (column_ == widths_.size()) widths_.push_back(0);
  widths_[column_] = std::max<size_t>(widths_[column_], cells_.back().width);
  ++column_;
}

void Columns::end_row() {
  if (column_ == 0) add("");
  cells_.back().ends_row = true;
  column_ = 0;
}

void Columns::write(const std::function<void(std::string_view)>& take) const {
  constexpr size_t piece_size = 32 * KiB;
  std::string text;
  size_t at = 0;
  size_t column = 0;
  for (const Cell& cell : cells_) {
    text.append(bytes_, at, cell.size).append(widths_[column++] + 2 - cell.width, ' ');
    at += cell.size;
    if (!cell.ends_row) continue;
    text.resize(text.find_last_not_of(' ') + 1);
    text += '\n';
    column = 0;
    if (text.size() < piece_size) continue;
    take(text);
    text.clear();
  }
  take(text);
}

std::string format_table(const std::vector<Strings>& rows) {
  Columns columns;
  for (const Strings& row : rows) {
    for (const std::string& cell : row) columns.add(cell);
    columns.end_row();
  }
  std::string text;
  columns.write([&](std::string_view piece) { text += piece; });
  return text;
}

}  // namespace zero
