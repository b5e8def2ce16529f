#include "os/clock.hpp"

#include <algorithm>
#include <array>
#include <climits>
#include <ctime>

#include "base/ascii.hpp"
#include "base/text.hpp"

namespace zero::os {
namespace {

constexpr int last_year_that_fits = 2200;

/// In `shape`, 0 stands for any digit.
bool has_shape(std::string_view text, std::string_view shape) {
  return std::ranges::equal(
      text, shape, [](char c, char wanted) { return wanted == '0' ? ascii::is_digit(c) : c == wanted; });
}

int number_at(std::string_view digits, size_t at, size_t size = 2) {
  int number = 0;
  for (const char digit : digits.substr(at, size)) number = number * 10 + digit - '0';
  return number;
}

std::chrono::nanoseconds take_fraction(std::string_view& text) {
  std::chrono::nanoseconds fraction{};
  if (text.size() < 2 || text[0] != '.' || !ascii::is_digit(text[1])) return fraction;
  text.remove_prefix(1);
  for (std::chrono::nanoseconds unit = 100ms; !text.empty() && ascii::is_digit(text[0]);
       unit /= 10, text.remove_prefix(1)) {
    fraction += unit * (text[0] - '0');
  }
  return fraction;
}

std::optional<Duration> parse_offset(std::string_view text) {
  if (text == "Z" || text == "z") return 0ms;
  if (!has_shape(text, "+00:00") && !has_shape(text, "-00:00")) return std::nullopt;
  if (number_at(text, 1) > 23 || number_at(text, 4) > 59) return std::nullopt;
  return (1h * number_at(text, 1) + 1min * number_at(text, 4)) * (text[0] == '-' ? -1 : 1);
}

}  // namespace

int Deadline::poll_timeout() const {
  if (when_ == Clock::time_point::max()) return -1;
  return static_cast<int>(
      std::clamp<int64_t>(std::chrono::ceil<Duration>(when_ - Clock::now()).count(), 0, INT_MAX));
}

Time now() {
  return std::chrono::system_clock::now();
}

std::string format_time(Time time, const char* format) {
  const std::time_t seconds = std::chrono::system_clock::to_time_t(time);
  std::tm fields{};
  gmtime_r(&seconds, &fields);
  std::array<char, 64> text{};
  return {text.data(), std::strftime(text.data(), text.size(), format, &fields)};
}

std::string rfc3339(Time time) {
  const std::string padded_micros = std::to_string(1'000'000 + time.time_since_epoch() % 1s / 1us);
  return concat(format_time(time, "%Y-%m-%dT%H:%M:%S."), padded_micros.substr(1), "Z");
}

std::optional<Time> parse_rfc3339(std::string_view text) {
  using namespace std::chrono;
  if (text.size() < 20 || !has_shape(text.substr(0, 10), "0000-00-00") ||
      !ascii::is_one_of(text[10], "Tt ") || !has_shape(text.substr(11, 8), "00:00:00")) {
    return std::nullopt;
  }
  const year_month_day date = year(number_at(text, 0, 4)) / number_at(text, 5) / number_at(text, 8);
  if (!date.ok() || date.year() < 1970y || date.year() > year(last_year_that_fits)) return std::nullopt;
  if (number_at(text, 11) > 23 || number_at(text, 14) > 59 || number_at(text, 17) > 60) return std::nullopt;
  const Time local =
      sys_days(date) + 1h * number_at(text, 11) + 1min * number_at(text, 14) + 1s * number_at(text, 17);
  text.remove_prefix(19);
  const nanoseconds fraction = take_fraction(text);
  const std::optional<Duration> offset = parse_offset(text);
  return offset ? std::optional(local + fraction - *offset) : std::nullopt;
}

std::optional<Time> parse_http_date(const std::string& text) {
  std::tm fields{};
  if (!strptime(text.c_str(), "%a, %d %b %Y %H:%M:%S GMT", &fields)) return std::nullopt;
  fields.tm_year = std::clamp(fields.tm_year, 70, last_year_that_fits - 1900);
  return std::chrono::system_clock::from_time_t(timegm(&fields));
}

}  // namespace zero::os
