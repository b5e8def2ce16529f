#include "base/duration.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "base/text.hpp"

namespace zero {
namespace {

struct DurationUnit {
  std::string_view suffix;
  Duration length;
};
constexpr std::array<DurationUnit, 5> units{{{"ms", 1ms}, {"d", 24h}, {"h", 1h}, {"m", 1min}, {"s", 1s}}};
constexpr Duration longest = 24h * 365 * 10;

}  // namespace

std::optional<Duration> parse_duration(std::string_view text) {
  if (contains(text, "-")) return std::nullopt;  // "-0s" would pass for 0
  const bool bare = text.find_first_not_of("0123456789.") == std::string_view::npos;
  const std::string with_unit = concat(text, bare ? "s" : "");
  double total = 0;
  for (std::string_view rest = with_unit; !rest.empty();) {
    double amount = 0;
    const auto [end, error] = std::from_chars(rest.begin(), rest.end(), amount, std::chars_format::fixed);
    rest.remove_prefix(end - rest.begin());
    const auto* unit =
        std::ranges::find_if(units, [&](const DurationUnit& u) { return rest.starts_with(u.suffix); });
    if (error != std::errc() || !(amount >= 0) || unit == units.end()) return std::nullopt;
    rest.remove_prefix(unit->suffix.size());
    total += amount * static_cast<double>(unit->length.count());
  }
  if (total > static_cast<double>(longest.count())) return std::nullopt;
  // Rounding a tiny limit down to 0 would turn it into "no limit".
  return Duration(total > 0 ? std::max(1LL, std::llround(total)) : 0);
}

std::optional<Duration> parse_age(std::string_view text) {
  return text == "0" || text.find_first_of("smhd") != std::string_view::npos ? parse_duration(text)
                                                                             : std::nullopt;
}

std::string format_duration(Duration duration) {
  if (duration < 1s) return concat(duration.count(), "ms");
  for (const DurationUnit& unit : units) {
    if (unit.length >= 1s && duration % unit.length == 0ms)
      return concat(duration / unit.length, unit.suffix);
  }
  return concat(duration / 1s, ".", duration % 1s / 100ms, "s");
}

}  // namespace zero
