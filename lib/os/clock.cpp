#include "os/clock.hpp"

#include <algorithm>
#include <array>
#include <climits>
#include <ctime>

#include "base/text.hpp"

namespace zero::os {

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

std::optional<Time> parse_http_date(const std::string& text) {
  constexpr int last_year_that_fits = 2200;
  std::tm fields{};
  if (!strptime(text.c_str(), "%a, %d %b %Y %H:%M:%S GMT", &fields)) return std::nullopt;
  fields.tm_year = std::clamp(fields.tm_year, 70, last_year_that_fits - 1900);
  return std::chrono::system_clock::from_time_t(timegm(&fields));
}

}  // namespace zero::os
