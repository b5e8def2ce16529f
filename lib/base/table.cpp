#include "base/table.hpp"

#include <algorithm>

#include "base/utf8.hpp"

namespace zero {

std::string format_table(std::vector<Strings> rows) {
  constexpr size_t widest_cell = 1000;
  std::vector<size_t> widths;
  for (Strings& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t i = 0; i < row.size(); ++i) {
      row[i] = utf8::one_line(row[i], widest_cell);
      widths[i] = std::max(widths[i], utf8::width(row[i]));
    }
  }
  std::string text;
  for (const Strings& row : rows) {
    for (size_t i = 0; i < row.size(); ++i)
      text.append(row[i]).append(widths[i] + 2 - utf8::width(row[i]), ' ');
    text.resize(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

}  // namespace zero
