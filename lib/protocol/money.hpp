#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace zero {

/// US dollars, as a whole number of billionths so that sums are exact.
struct Money {
  int64_t nanos = 0;

  static Money from_dollars(double dollars);
  /// "0.50" or "$2"; more than nothing, and less than a billion.
  static std::optional<Money> parse(std::string_view text);

  double dollars() const;
  /// "$0.0123", with as many decimals as it takes.
  std::string shown() const;

  Money operator+(Money other) const { return {nanos + other.nanos}; }
  Money operator-(Money other) const { return {nanos - other.nanos}; }
  Money& operator+=(Money other) { return *this = *this + other; }
  auto operator<=>(const Money&) const = default;  // NOLINT(modernize-use-nullptr): clang-tidy 14 errs
};

/// A sum of costs stays unknown until one of them is known.
inline std::optional<Money> known_sum(std::optional<Money> one, std::optional<Money> other) {
  return one && other ? *one + *other : one ? one : other;
}

}  // namespace zero
