#include "protocol/money.hpp"

#include <charconv>
#include <cmath>

#include "base/text.hpp"

namespace zero {
namespace {

constexpr int64_t billion = 1'000'000'000;

}  // namespace

Money Money::from_dollars(double dollars) {
  return {std::llround(dollars * billion)};
}

std::optional<Money> Money::parse(std::string_view text) {
  if (text.starts_with('$')) text.remove_prefix(1);
  double dollars = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), dollars, std::chars_format::fixed);
  if (error != std::errc() || end != text.end() || !(dollars >= 1.0 / billion && dollars < billion))
    return std::nullopt;
  return from_dollars(dollars);
}

double Money::dollars() const {
  return static_cast<double>(nanos) / billion;
}

std::string Money::shown() const {
  std::string decimals = std::to_string(billion + nanos % billion).substr(1);
  while (decimals.size() > 2 && decimals.ends_with('0')) decimals.pop_back();
  return concat("$", nanos / billion, ".", decimals);
}

}  // namespace zero
