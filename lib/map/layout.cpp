#include "map/layout.hpp"

#include <algorithm>
#include <map>

#include "base/ascii.hpp"

namespace zero::map {
namespace {

/// The sample as it reads with one delimiter.
struct Reading {
  Dialect dialect;
  std::vector<Row> rows;  ///< but for the empty ones
  size_t width = 1;       ///< of most rows
  size_t votes = 0;       ///< how many rows are so wide, unless that is one cell

  auto rank() const { return std::pair(votes, width); }
};

Reading read_sample(const Strings& lines, Dialect dialect) {
  const std::string delimiter(1, dialect.delimiter);
  const auto first = std::find_if(lines.begin() + (dialect.names_delimiter ? 1 : 0), lines.end(),
                                  [&](const std::string& line) { return contains(line, delimiter); });
  dialect.has_spaces = first != lines.end() && !contains(replace_all(*first, delimiter + " ", ""), delimiter);
  Reading reading{dialect};
  Rows rows(dialect.delimiter, dialect.has_spaces);
  try {
    for (size_t at = dialect.names_delimiter ? 1 : 0; at < lines.size(); ++at) {
      if (std::optional<Row> row = rows.add(lines[at], at + 1); row && row->filled() > 0)
        reading.rows.push_back(std::move(*row));
    }
  } catch (const Error&) {
    // The rows so far have their vote. If they win, reading the table meets this error again.
  }
  std::map<size_t, size_t> rows_by_width;
  for (const Row& row : reading.rows) ++rows_by_width[row.cells.size()];
  for (const auto& [width, count] : rows_by_width) {
    if (count >= reading.votes) std::tie(reading.votes, reading.width) = std::pair(count, width);
  }
  if (reading.width == 1) reading.votes = reading.rows.size() > 1 && reading.rows[0].cells.size() > 1 ? 1 : 0;
  return reading;
}

Reading best_reading(const Strings& lines, std::string_view delimiters) {
  constexpr std::string_view naming = "sep=";
  if (!lines.empty() && lines[0].starts_with(naming) && lines[0].size() == naming.size() + 1)
    return read_sample(lines, {.delimiter = lines[0].back(), .names_delimiter = true});
  std::vector<Reading> readings;
  for (const char delimiter : delimiters) readings.push_back(read_sample(lines, {delimiter}));
  // Text is full of commas, and seldom has a tab.
  if (readings[0].dialect.delimiter == '\t' && readings[0].votes > 0) return std::move(readings[0]);
  std::ranges::stable_sort(readings, std::greater(), &Reading::rank);
  if (readings.size() > 1 && readings[0].votes > 0 && readings[0].rank() == readings[1].rank()) {
    throw bad_line(1,
                   concat("either '", readings[0].dialect.delimiter, "' or '", readings[1].dialect.delimiter,
                          "' may part the cells; say which in a first line such as sep=",
                          readings[0].dialect.delimiter));
  }
  return std::move(readings[0]);
}

/// A title fills few cells, and leaves the last one empty.
bool is_title(const Row& row, const Reading& reading) {
  const size_t most_filled = std::ranges::max(reading.rows, {}, &Row::filled).filled();
  return reading.votes > 0 && row.filled() * 2 <= most_filled &&
         (row.cells.size() < reading.width || trim(row.cells.back()).empty());
}

/// Whether it has a name in each column that the widest row fills. An index may have none.
bool is_all_names(const Row& row, size_t columns) {
  const auto is_name = [](const std::string& cell) {
    return !trim(cell).empty() && !ascii::is_digit(trim(cell)[0]) && !cell.ends_with(':');
  };
  const ptrdiff_t first = trim(row.cells[0]).empty() ? 1 : 0;
  return row.cells.size() >= columns &&
         std::all_of(row.cells.begin() + first, row.cells.begin() + static_cast<ptrdiff_t>(columns), is_name);
}

bool follows_gap(const Row& row, const Row& before) {
  size_t last_line = before.line;
  for (const std::string& cell : before.cells) last_line += std::ranges::count(cell, '\n');
  return row.line > last_line + 1;
}

std::vector<Row>::const_iterator find_header(const Reading& reading) {
  const std::vector<Row>& rows = reading.rows;
  const auto first = std::ranges::find_if(rows, [&](const Row& row) { return !is_title(row, reading); });
  const size_t columns = std::ranges::max(rows, {}, &Row::filled).filled();
  if (is_all_names(*first, columns)) return first;
  // An export may start with any facts about itself, but leaves an empty row below them.
  const auto gap = std::adjacent_find(
      first, rows.end(), [](const Row& before, const Row& row) { return follows_gap(row, before); });
  const bool has_full_row_above =
      std::any_of(first + 1, std::min(gap, rows.end() - 1) + 1,
                  [&](const Row& row) { return row.filled() == columns && columns > 2; });
  return gap != rows.end() && !has_full_row_above && is_all_names(gap[1], columns) ? gap + 1 : first;
}

/// The name of a lone column above cells with commas looks much like a title, and so does a header that is
/// short.
void check_title(const Row& title, const Row& header, const Reading& reading) {
  if (title.cells.size() >= reading.width || follows_gap(header, title)) return;
  const bool is_plainly_title = title.cells.size() == 1 && !reading.dialect.has_spaces &&
                                (reading.dialect.delimiter == '\t' ||
                                 (contains(title.cells[0], " ") && is_all_names(header, reading.width)));
  if (is_plainly_title) return;
  throw bad_line(title.line, concat("it has ", count_of(title.cells.size(), "cell"), " and the next has ",
                                    header.cells.size(),
                                    "; if it is a title, leave an empty line below it; if it is the header, "
                                    "name each column, or put quotes around the cells that hold '",
                                    reading.dialect.delimiter, "'"));
}

}  // namespace

Layout layout_of(const Strings& lines, std::string_view delimiters) {
  const Reading reading = best_reading(lines, delimiters);
  if (reading.rows.empty()) return {reading.dialect};
  const auto header = find_header(reading);
  const bool has_title = header != reading.rows.begin();
  if (has_title) check_title(header[-1], *header, reading);
  const bool stands_apart = reading.rows.end() - header > 2 && follows_gap(header[1], *header) &&
                            !follows_gap(header[2], header[1]);
  // In one column, only its wording sets a title apart from the name below it.
  const bool reads_as_title = header->cells.size() == 1 && reading.rows.end() - header > 2 &&
                              contains(header->cells[0], " ") && is_all_names(header[1], 1) &&
                              !contains(header[1].cells[0], " ");
  return {reading.dialect,
          *header,
          {header + 1, reading.rows.end()},
          has_title || stands_apart || reads_as_title};
}

std::string unique_name(std::string_view name, const Strings& taken) {
  std::string unique(name);
  for (int number = 2; std::ranges::find(taken, unique) != taken.end(); ++number)
    unique = concat(name, "_", number);
  return unique;
}

}  // namespace zero::map
