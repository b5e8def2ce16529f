#include "map/checked_lines.hpp"

#include <algorithm>

#include "base/csv_cell.hpp"
#include "base/utf8.hpp"
#include "map/layout.hpp"

namespace zero::map {
namespace {

constexpr size_t start_size = 256 * KiB;
constexpr size_t longest_heading = 64;

bool is_heading(const std::string& cell) {
  return cell.size() <= longest_heading && !csv::is_number(trim(cell)) && !contains(cell, "/");
}

/// Whether some column has a name at the top, and digits at the start of all its other cells.
bool has_column_of_numbers(const Layout& layout) {
  for (size_t column = 0; column < layout.header.cells.size(); ++column) {
    const auto has_number = [&](const Row& row) {
      return column < row.cells.size() && csv::is_number(trim(row.cells[column]).substr(0, 2));
    };
    if (!has_number(layout.header) && std::ranges::all_of(layout.rows, has_number)) return true;
  }
  return false;
}

Strings first_lines(std::string_view text) {
  Lines lines;
  lines.feed(text);
  Strings first;
  try {
    for (std::optional<std::string_view> line; first.size() < lines_in_sample && (line = lines.next());)
      first.emplace_back(*line);
  } catch (const Error&) {
    // It is reported when its turn comes.
  }
  return first;
}

std::string advice_for(char delimiter) {
  return concat("a table; pass --input-format ", delimiter == '\t' ? "tsv" : "csv",
                " for a record from each row, or --input-format lines");
}

}  // namespace

void CheckedLines::feed(std::string_view bytes) {
  is_all_fed_ = bytes.empty();
  lines_.feed(bytes);
  if (array_) array_->feed(bytes);
  if (start_.size() >= start_size ||
      (!array_ && std::ranges::count(start_, '\n') > static_cast<ptrdiff_t>(lines_in_sample)))
    return;
  start_ += is_all_fed_ ? "\n" : bytes;
  is_start_checked_ = false;
}

std::optional<std::string> CheckedLines::next() {
  if (may_be_array()) return std::nullopt;
  if (!std::exchange(is_start_checked_, true)) check_for_table();
  std::optional<std::string> record = lines_.next();
  has_given_records_ |= record.has_value();
  return record;
}

bool CheckedLines::may_be_array() {
  try {
    while (array_ && array_->next()) continue;
  } catch (const Error&) {
    array_.reset();
  }
  if (array_ && array_->has_opened() && (is_all_fed_ || start_.size() >= start_size)) {
    throw bad_line(1,
                   "this is one JSON array; pass --input-format json for a record from each element, or "
                   "--input-format lines to take it whole");
  }
  return array_.has_value();
}

void CheckedLines::check_for_table() {
  const std::string_view start = trim(utf8::without_bom(start_));
  if (start.starts_with('{') || start.starts_with('[')) return;
  const Strings sample = first_lines(start_);
  const bool has_bom = start_.starts_with(utf8::bom);
  const std::string doubt = "each line is taken as a record, but they look like ";
  Layout layout;
  try {
    layout = layout_of(sample, ",;\t|");
  } catch (const Error&) {
    if (!contains(start, ", ") || contains(start, ";")) warn_(doubt + advice_for(','));
    return;
  }
  const size_t width = layout.header.cells.size();
  const std::string advice = advice_for(layout.dialect.delimiter);
  if (width < 2 && has_bom && contains(start, "\n\"")) warn_(doubt + advice);
  const size_t misfits =
      std::erase_if(layout.rows, [&](const Row& row) { return row.cells.size() != width; });
  if (width < 2 || layout.rows.size() <= misfits) return;
  const bool has_marks = has_bom || layout.dialect.names_delimiter || has_column_of_numbers(layout) ||
                         contains(start, concat(layout.dialect.delimiter, '"'));
  const bool is_sure = has_marks && std::ranges::all_of(layout.header.cells, is_heading);
  if (is_sure && !has_given_records_) throw bad_line(layout.header.line, "this is the header of " + advice);
  if (is_sure || !layout.dialect.has_spaces) warn_(doubt + advice);
}

}  // namespace zero::map
