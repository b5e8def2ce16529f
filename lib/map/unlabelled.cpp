#include "map/unlabelled.hpp"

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

}  // namespace

void UnlabelledRecords::feed(std::string_view bytes) {
  is_all_fed_ = bytes.empty();
  lines_.feed(bytes);
  if (array_) array_->feed(bytes);
  if (start_.size() >= start_size ||
      (!array_ && std::ranges::count(start_, '\n') > static_cast<ptrdiff_t>(lines_in_sample)))
    return;
  start_ += is_all_fed_ ? "\n" : bytes;
  is_start_checked_ = false;
}

std::optional<std::string> UnlabelledRecords::next() {
  if (may_be_array()) return std::nullopt;
  if (!std::exchange(is_start_checked_, true)) check_for_table();
  std::optional<std::string> record = lines_.next();
  has_given_records_ |= record.has_value();
  return record;
}

bool UnlabelledRecords::may_be_array() {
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

void UnlabelledRecords::check_for_table() {
  Lines lines;
  lines.feed(start_);
  Strings sample;
  Layout layout;
  try {
    for (std::optional<std::string_view> line; sample.size() < lines_in_sample && (line = lines.next());)
      sample.emplace_back(*line);
    if (trim(utf8::without_bom(start_)).starts_with('{') || trim(utf8::without_bom(start_)).starts_with('['))
      return;
    layout = layout_of(sample, ",;\t|");
  } catch (const Error&) {
    return;  // it is no table
  }
  const size_t width = layout.header.cells.size();
  const auto fits = [&](const Row& row) { return row.cells.size() == width; };
  if (width < 2 || layout.rows.empty() || !std::ranges::all_of(layout.rows, fits)) return;
  const bool has_marks = start_.starts_with(utf8::bom) || layout.dialect.names_delimiter ||
                         has_column_of_numbers(layout) ||
                         contains(start_, concat(layout.dialect.delimiter, '"'));
  const bool is_sure = has_marks && std::ranges::all_of(layout.header.cells, is_heading);
  const std::string advice =
      concat("a table; pass --input-format ", layout.dialect.delimiter == '\t' ? "tsv" : "csv",
             " for a record from each row, or --input-format lines");
  if (is_sure && !has_given_records_) throw bad_line(layout.header.line, "this is the header of " + advice);
  if (is_sure || !layout.dialect.has_spaces)
    warn_("each line is taken as a record, but they look like " + advice);
}

}  // namespace zero::map
