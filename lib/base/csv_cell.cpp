#include "base/csv_cell.hpp"

#include "base/ascii.hpp"
#include "base/text.hpp"

namespace zero::csv {

std::string cell(std::string_view text) {
  return text.find_first_of(",;|\"\r\n\t") == npos ? std::string(text)
                                                   : concat('"', replace_all(text, "\"", "\"\""), '"');
}

std::string inert_cell(std::string_view text) {
  const std::string_view start = trim(text);
  const bool is_formula = !text.empty() && (ascii::is_one_of(text[0], "\t\r") ||
                                            (!start.empty() && ascii::is_one_of(start[0], "=+-@")));
  return cell(concat(is_formula && !is_number(text) ? "'" : "", text));
}

bool is_number(std::string_view text) {
  if (text.starts_with('-')) text.remove_prefix(1);
  const auto [digits, exponent] = cut(text, 'e');
  return digits.find_first_of("0123456789") == 0 && digits.find_first_not_of("0123456789.,") == npos &&
         exponent.find_first_not_of("0123456789", exponent.find_first_of("+-") == 0 ? 1 : 0) == npos;
}

}  // namespace zero::csv
