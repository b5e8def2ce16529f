#include "map/layout.hpp"

#include <algorithm>
#include <map>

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

}  // namespace

Layout layout_of(const Strings& lines, std::string_view delimiters) {
  Reading reading = best_reading(lines, delimiters);
  if (reading.rows.empty()) return {reading.dialect};
  const auto header =
      std::ranges::find_if(reading.rows, [&](const Row& row) { return !is_title(row, reading); });
  const bool has_title = header != reading.rows.begin();
  if (has_title) {
    // The name of a lone column above sentences with commas looks much the same, and so does a header that is
    // short.
    const Row& title = *(header - 1);
    const bool may_be_header = title.cells.size() < reading.width && title.line + 1 == header->line;
    if (may_be_header && (title.cells.size() > 1 || reading.dialect.has_spaces)) {
      throw bad_line(
          title.line,
          concat("it has ", count_of(title.cells.size(), "cell"), " and the next has ", header->cells.size(),
                 "; leave an empty line below a title, and put quotes around a cell that holds '",
                 reading.dialect.delimiter, "'"));
    }
  }
  return {reading.dialect, *header, {header + 1, reading.rows.end()}, has_title};
}

std::string unique_name(std::string_view name, const Strings& taken) {
  std::string unique(name);
  for (int number = 2; std::ranges::find(taken, unique) != taken.end(); ++number)
    unique = concat(name, "_", number);
  return unique;
}

}  // namespace zero::map
