#include "chat/table.hpp"

#include <algorithm>
#include <numeric>

#include "chat/inlines.hpp"

namespace zero::chat {
namespace {

constexpr size_t table_gap = 2;
constexpr size_t narrowest_column = 4;
constexpr size_t widest_column = 1000;

using TableLine = std::vector<LineWrapper>;

bool divides_table(std::string_view line) {
  return contains(line, "-") && line.find_first_not_of("|-: \t") == npos;
}

TableLine table_line(std::string_view line, std::string_view style, bool styled) {
  const std::string text = replace_all(trim(line).substr(1), "\\|", "\n");
  TableLine cells;
  for (std::string_view rest = text; !rest.empty(); rest = cut(rest, '|').second) {
    cells.emplace_back("", "", LineWrapper::Breaks::between_words);
    add_inlines(replace_all(trim(cut(rest, '|').first), "\n", "|"), style, styled, cells.back());
  }
  return cells;
}

Strings rows_of_cell(LineWrapper cell, size_t width) {
  Strings rows;
  cell.finish(width, rows);
  return rows;
}

/// The widest columns shrink first. Empty if the table can't fit even at its narrowest.
std::vector<size_t> column_widths(const std::vector<TableLine>& table, size_t columns) {
  std::vector<size_t> widths;
  for (const TableLine& line : table) {
    widths.resize(std::max(widths.size(), line.size()));
    for (size_t i = 0; i < line.size(); ++i)
      widths[i] = std::max(widths[i], cells_of(rows_of_cell(line[i], widest_column).front()));
  }
  if (widths.empty() || widths.size() * (narrowest_column + table_gap) > columns + table_gap) return {};
  while (std::accumulate(widths.begin(), widths.end(), (widths.size() - 1) * table_gap) > columns)
    --*std::ranges::max_element(widths);
  return widths;
}

void add_side_by_side(const TableLine& line, const std::vector<size_t>& widths, Strings& rows) {
  const size_t top = rows.size();
  for (size_t i = 0, left = 0; i < line.size(); left += widths[i++] + table_gap) {
    const Strings cell = rows_of_cell(line[i], widths[i]);
    rows.resize(std::max(rows.size(), top + cell.size()));
    for (size_t k = 0; k < cell.size(); ++k) {
      std::string& row = rows[top + k];
      row += std::string(left - std::min(left, cells_of(row)), ' ') + cell[k];
    }
  }
}

}  // namespace

Strings table_rows(const Strings& lines, bool styled, size_t columns) {
  std::vector<TableLine> table;
  for (size_t i = 0; i < lines.size(); ++i) {
    const bool is_heading = i + 1 < lines.size() && divides_table(lines[i + 1]);
    if (!divides_table(lines[i])) table.push_back(table_line(lines[i], is_heading ? ink::bold : "", styled));
  }
  const std::vector<size_t> widths = column_widths(table, columns);
  if (widths.empty()) return prose_rows(join(lines, "\n"), "", columns);
  Strings rows;
  for (const TableLine& line : table) add_side_by_side(line, widths, rows);
  return rows;
}

}  // namespace zero::chat
