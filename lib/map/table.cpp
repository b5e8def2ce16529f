#include "map/table.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/csv_cell.hpp"
#include "base/json.hpp"
#include "base/utf8.hpp"

namespace zero::map {
namespace {

constexpr size_t max_columns = 16'384;

/// As pandas names the columns that have no names.
bool is_numbered(const Strings& headings) {
  return headings.size() > 1 && std::ranges::all_of(headings, [number = 0](const std::string& one) mutable {
           return one == concat(number++);
         });
}

bool is_blank_from(const Row& row, size_t column) {
  return column >= row.cells.size() ||
         std::all_of(row.cells.begin() + static_cast<ptrdiff_t>(column), row.cells.end(),
                     [](const std::string& cell) { return trim(cell).empty(); });
}

}  // namespace

void TableRecords::feed(std::string_view bytes) {
  if (!rows_ && start_.size() < MiB && !contains(start_, "\n")) start_ += bytes;
  lines_.feed(bytes);
}

std::optional<std::string> TableRecords::next() {
  if (!rows_ && !take_sample()) return std::nullopt;
  while (std::optional<Row> row = next_row()) {
    if (row->line <= header_.line || row->filled() == 0) continue;
    if (names_.empty())
      throw bad_line(row->line, concat("no header is in the first ", lines_in_sample, " lines"));
    if (names_.size() == 1 || row->cells != header_.cells) return record_of(*row);
    warn_(concat("line ", row->line, " repeats the header, and is left out"));
  }
  if (lines_.is_all_fed()) rows_->finish();
  return std::nullopt;
}

bool TableRecords::take_sample() {
  while (sample_.size() < lines_in_sample) {
    const std::optional<std::string_view> line = lines_.next();
    if (!line && !lines_.is_all_fed()) return false;
    if (!line) break;
    sample_.emplace_back(*line);
  }
  const Layout layout = layout_of(sample_, delimiters_);
  dialect_ = layout.dialect;
  dialect_.has_bom = start_.starts_with(utf8::bom);
  dialect_.has_crlf = start_.find('\n') != npos && start_.substr(0, start_.find('\n')).ends_with('\r');
  name_columns(layout);
  rows_.emplace(dialect_.delimiter, dialect_.has_spaces);
  line_number_ = dialect_.names_delimiter ? 1 : 0;
  return true;
}

void TableRecords::name_columns(const Layout& layout) {
  header_ = layout.header;
  Strings& headings = header_.cells;
  if (headings.size() > max_columns)
    throw bad_line(header_.line, concat("it has over ", max_columns, " columns"));
  if (!headings.empty() && csv::is_number(trim(headings[0])) && !is_numbered(headings))
    throw bad_line(header_.line,
                   "it starts with a number, so it looks like data; put a row of column names above it");
  if (layout.is_header_guessed) warn_(concat("line ", header_.line, " is taken as the header"));
  // A spreadsheet also writes the columns that were once used.
  const auto is_unused = [&](const Row& row) { return is_blank_from(row, headings.size() - 1); };
  while (!headings.empty() && is_unused(header_) && std::ranges::all_of(layout.rows, is_unused))
    headings.pop_back();
  for (const std::string& heading : headings) {
    names_.push_back(unique_name(
        trim(heading).empty() ? concat("column_", names_.size() + 1) : std::string(trim(heading)), names_));
  }
}

std::optional<Row> TableRecords::next_row() {
  while (true) {
    const std::optional<std::string_view> line = line_number_ < sample_.size()
                                                     ? std::optional<std::string_view>(sample_[line_number_])
                                                     : lines_.next();
    if (!line) return std::nullopt;
    if (std::optional<Row> row = rows_->add(*line, ++line_number_)) return row;
  }
}

std::string TableRecords::record_of(const Row& row) const {
  if (row.cells.size() < names_.size() || !is_blank_from(row, names_.size())) {
    throw bad_line(row.line,
                   concat("the row has ", count_of(row.cells.size(), "cell"), ", but the header in line ",
                          header_.line, " names ", names_.size(), "; a cell that holds '", dialect_.delimiter,
                          "' or a line break must be in quotes, and each column needs a name"));
  }
  std::string record;
  for (size_t column = 0; column < names_.size(); ++column)
    record += concat(column == 0 ? "{" : ",", json::dump(names_[column]), ":", json::dump(row.cells[column]));
  return record + "}";
}

}  // namespace zero::map
