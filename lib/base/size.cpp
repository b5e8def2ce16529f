#include "base/size.hpp"

#include <charconv>

#include "base/text.hpp"

namespace zero {

std::optional<int64_t> parse_size(std::string_view text) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number, std::chars_format::fixed);
  const std::string unit = lowercase(trim({end, text.end()}));
  const size_t power = unit.empty() ? npos : std::string_view("kmgt").find(unit.front());
  if (error != std::errc() || power == npos || !(unit.size() == 1 || is_one_of(unit.substr(1), "b ib")))
    return std::nullopt;
  const double bytes = number * static_cast<double>(KiB << 10 * power);
  return bytes >= KiB && bytes < 1e18 ? std::optional(static_cast<int64_t>(bytes)) : std::nullopt;
}

std::string format_size(int64_t bytes) {
  const int power = bytes >= int64_t{GiB} ? 3 : bytes >= int64_t{MiB} ? 2 : 1;
  const int64_t tenths = (bytes >> 10 * (power - 1)) * 10 / 1024;
  return concat(tenths / 10, tenths % 10 == 0 ? "" : concat(".", tenths % 10), " ", "KMG"[power - 1], "iB");
}

}  // namespace zero
