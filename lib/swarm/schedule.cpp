#include "swarm/schedule.hpp"

#include <ctime>

namespace zero::swarm {
namespace {

Duration duration_in(const Json& arguments, std::string_view key, Duration least) {
  const std::optional<Duration> duration = parse_duration(json::text(arguments, key));
  if (duration < least)
    throw Error(concat(key, " must be a duration such as 30s or 5m, of at least ", format_duration(least)));
  return duration.value();
}

os::Time next_time_of_day(const std::string& text) {
  const auto [hour, minute] = cut(text, ':');
  if (parse_count(hour).value_or(24) > 23 || minute.size() != 2 || parse_count(minute).value_or(60) > 59)
    throw Error("daily_at must be a time of day such as 09:30");
  const time_t now = std::chrono::system_clock::to_time_t(os::now());
  for (int days = 0;; ++days) {
    tm then{};
    localtime_r(&now, &then);
    then = {.tm_min = static_cast<int>(parse_count(minute).value()),
            .tm_hour = static_cast<int>(parse_count(hour).value()),
            .tm_mday = then.tm_mday + days,
            .tm_mon = then.tm_mon,
            .tm_year = then.tm_year,
            .tm_isdst = -1};
    if (const time_t time = mktime(&then); time > now) return std::chrono::system_clock::from_time_t(time);
  }
}

}  // namespace

Schedule::Schedule(std::string its_id, Member its_model, const Json& arguments)
    : id(std::move(its_id)),
      model(std::move(its_model)),
      daily_at(json::text(arguments, "daily_at")),
      max_runs(json::count(arguments, "max_runs")) {
  if (daily_at.empty() == json::text(arguments, "every").empty())
    throw Error("give either every or daily_at");
  if (daily_at.empty()) every = duration_in(arguments, "every", 1s);
  advance();
  if (!json::text(arguments, "first_delay").empty())
    next = os::now() + duration_in(arguments, "first_delay", 0ms);
}

void Schedule::advance() {
  next = daily_at.empty() ? next + every * (std::max<int64_t>(0, (os::now() - next) / every) + 1)
                          : next_time_of_day(daily_at);
}

std::string Schedule::shown() const {
  return concat(id, ": a ", model.type,
                daily_at.empty() ? " every " + format_duration(every) : " daily at " + daily_at, ", ", runs,
                max_runs > 0 ? concat(" of ", max_runs) : "", " so far, next in ",
                format_duration(std::chrono::ceil<std::chrono::seconds>(std::max(next - os::now(), {}))));
}

}  // namespace zero::swarm
