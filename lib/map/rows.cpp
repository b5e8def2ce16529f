#include "map/rows.hpp"

#include <csv.h>

#include <algorithm>

namespace zero::map {

size_t Row::filled() const {
  return std::ranges::count_if(cells, [](const std::string& cell) { return !trim(cell).empty(); });
}

Rows::Rows(char delimiter, bool trims)
    : parser_(new csv_parser,
              [](csv_parser* parser) { csv_free(std::unique_ptr<csv_parser>(parser).get()); }),
      delimiter_(delimiter),
      trims_(trims) {
  csv_init(parser_.get(), CSV_STRICT | CSV_REPALL_NL);
  csv_set_delim(parser_.get(), delimiter);
  csv_set_blk_size(parser_.get(), 64 * KiB);
  if (!trims) csv_set_space_func(parser_.get(), [](unsigned char) { return 0; });
}

std::optional<Row> Rows::add(std::string_view line, size_t number) {
  if (size_ == 0) {
    row_ = {number};
    // Where no cell starts with a quote, one inside a cell is text, as in 5" disk.
    const bool has_quoted_cell =
        line.starts_with('"') || contains(line, concat(delimiter_, '"')) || (trims_ && contains(line, " \""));
    csv_set_quote(parser_.get(), has_quoted_cell ? '"' : '\0');
  }
  if ((size_ += line.size() + 1) > max_record_size)
    throw bad_line(row_.line,
                   concat("the row is over ", max_record_size / MiB, " MiB; is a quote left open?"));
  const auto add_cell = [](void* text, size_t size, void* self) {
    static_cast<Rows*>(self)->row_.cells.emplace_back(size == 0 ? "" : static_cast<const char*>(text), size);
  };
  const auto end_row = [](int, void* self) { static_cast<Rows*>(self)->size_ = 0; };
  const std::string text = concat(line, "\n");
  if (csv_parse(parser_.get(), text.data(), text.size(), add_cell, end_row, this) < text.size())
    throw bad_line(row_.line,
                   "a quote is out of place; a cell that holds one must be in quotes, with that one doubled");
  return size_ == 0 ? std::optional(std::move(row_)) : std::nullopt;
}

void Rows::finish() const {
  if (size_ > 0) throw bad_line(row_.line, "a quote that opens in this row is never closed");
}

}  // namespace zero::map
