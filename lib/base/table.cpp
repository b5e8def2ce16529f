#include "base/table.hpp"

#include "base/columns.hpp"

namespace zero {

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
