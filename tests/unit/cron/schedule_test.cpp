#include "cron/schedule.hpp"

#include <cstdlib>
#include <ctime>

#include "cron/record.hpp"
#include "support/check.hpp"
#include "support/dice.hpp"

namespace zero::test {
namespace {

using cron::Instant;

Instant instant_of(std::string_view text) {
  return cron::whole_seconds(os::parse_rfc3339(text).value());
}

TEST_CASE("schedules give the times that their fields name", "[cron]") {
  // clang-format off
  const auto [expr, zone_name, from, times] = GENERATE(table<std::string, std::string, std::string, std::string>({
    {"*/20 9-10 * * *",  "UTC", "2027-01-01T10:20:00Z", "2027-01-01T10:40:00Z 2027-01-02T09:00:00Z"},
    {"50/5 0 1 JAN *",   "UTC", "2027-01-01T00:50:01Z", "2027-01-01T00:55:00Z 2028-01-01T00:50:00Z"},
    {"0 0 29 2 *",       "UTC", "2096-03-01T00:00:00Z", "2104-02-29T00:00:00Z"},
    {"0 0 * * 7",        "UTC", "2027-01-01T00:00:00Z", "2027-01-03T00:00:00Z"},
    {"0 0 * * sat-sun",  "UTC", "2027-01-01T00:00:00Z", "2027-01-02T00:00:00Z 2027-01-03T00:00:00Z 2027-01-09T00:00:00Z"},
    {"0 0 13 * friday",  "UTC", "2027-01-07T00:00:00Z", "2027-01-08T00:00:00Z 2027-01-13T00:00:00Z"},
    {"0 0 */2 * mon",    "UTC", "2027-01-01T00:00:00Z", "2027-01-11T00:00:00Z 2027-01-25T00:00:00Z"},
    {"0 0 30 2 mon",     "UTC", "2027-01-01T00:00:00Z", "2027-02-01T00:00:00Z"},
    {"@hourly",          "UTC", "2027-01-01T00:00:00Z", "2027-01-01T01:00:00Z"},
    {"@daily",           "UTC", "2027-01-01T00:00:00Z", "2027-01-02T00:00:00Z"},
    {"@midnight",        "UTC", "2027-01-01T00:00:00Z", "2027-01-02T00:00:00Z"},
    {"@weekly",          "UTC", "2027-01-01T00:00:00Z", "2027-01-03T00:00:00Z"},
    {"@monthly",         "UTC", "2027-01-01T00:00:00Z", "2027-02-01T00:00:00Z"},
    {"@yearly",          "UTC", "2027-01-01T00:00:00Z", "2028-01-01T00:00:00Z"},
    {" @Annually\r\n",   "UTC", "2027-01-01T00:00:00Z", "2028-01-01T00:00:00Z"},
    {"@every 1h30m",     "UTC", "2027-01-01T00:00:07Z", "2027-01-01T01:30:07Z 2027-01-01T03:00:07Z"},

    {"30 1 * * *",   "America/New_York",    "2026-11-01T00:00:00Z", "2026-11-01T01:30:00-04:00 2026-11-02T01:30:00-05:00"},
    {"30 1 * * *",   "America/New_York",    "2026-11-01T01:30:15-04:00", "2026-11-02T01:30:00-05:00"},
    {"30 1 * * *",   "America/New_York",    "2026-11-01T01:10:00-05:00", "2026-11-02T01:30:00-05:00"},
    {"30 * * * *",   "America/New_York",    "2026-11-01T05:00:00Z", "2026-11-01T01:30:00-04:00 2026-11-01T01:30:00-05:00 2026-11-01T02:30:00-05:00"},
    {"0,30 2 * * *", "America/New_York",    "2026-03-08T00:00:00Z", "2026-03-08T03:00:00-04:00 2026-03-09T02:00:00-04:00"},
    {"0 * * * *",    "America/Los_Angeles", "2021-03-14T08:30:00Z", "2021-03-14T01:00:00-08:00 2021-03-14T03:00:00-07:00 2021-03-14T04:00:00-07:00"},
    {"30 2 * * *",   "Europe/Berlin",       "2026-03-29T00:00:00Z", "2026-03-29T03:00:00+02:00 2026-03-30T02:30:00+02:00"},
    {"30 2 * * *",   "Europe/Berlin",       "2026-10-25T00:00:00Z", "2026-10-25T02:30:00+02:00 2026-10-26T02:30:00+01:00"},
    {"@every 1h",    "Europe/Berlin",       "2026-10-24T23:30:00Z", "2026-10-25T02:30:00+02:00 2026-10-25T02:30:00+01:00"},
    {"15 2 * * *",   "Australia/Lord_Howe", "2025-10-04T00:00:00Z", "2025-10-05T02:30:00+11:00 2025-10-06T02:15:00+11:00"},
    {"45 1 * * *",   "Australia/Lord_Howe", "2025-04-05T00:00:00Z", "2025-04-06T01:45:00+11:00 2025-04-07T01:45:00+10:30"},
    {"@daily",       "America/Santiago",    "2024-09-07T12:00:00Z", "2024-09-08T01:00:00-03:00 2024-09-09T00:00:00-03:00"},
    {"30 23 * * *",  "America/Santiago",    "2024-04-06T12:00:00Z", "2024-04-06T23:30:00-03:00 2024-04-07T23:30:00-04:00"},
    {"@daily",       "Africa/Cairo",        "2024-04-25T12:00:00Z", "2024-04-26T01:00:00+03:00 2024-04-27T00:00:00+03:00"},
    {"30 23 * * *",  "Africa/Cairo",        "2024-10-31T12:00:00Z", "2024-10-31T23:30:00+03:00 2024-11-01T23:30:00+02:00"},
  }));
  // clang-format on
  INFO(expr << " in " << zone_name << " from " << from);
  const cron::Zone zone(zone_name);
  Instant slot = instant_of(from);
  const cron::Schedule schedule(cron::Expression(expr), zone, slot);
  for (const std::string& time : split(times, " ")) {
    slot = schedule.after(slot).value();
    CHECK(zone.rfc3339(slot) == time);
  }
}

TEST_CASE("a wrong or impossible schedule is refused with its field", "[cron]") {
  const auto [expr, complaint] = GENERATE(table<std::string, std::string>({
      {"60 * * * *", "minute field, '60'"},
      {"* 24 * * *", "hour field, '24'"},
      {"* * 0 * *", "day-of-month field, '0'"},
      {"* * * 13 *", "month field, '13'"},
      {"* * * mon *", "month field, 'mon'"},
      {"* * * * 8", "day-of-week field, '8'"},
      {"*/0 * * * *", "minute field, '*/0' needs a step"},
      {"*/ * * * *", "minute field, '*/' needs a step"},
      {"* 22-2 * * *", "hour field, '22-2' runs backwards"},
      {"1,,2 * * * *", "minute field, '1,,2' has an empty item"},
      {"1- * * * *", "minute field, '1-' lacks a number"},
      {"1-2-3 * * * *", "minute field, '2-3'"},
      {"99999999999999999999 * * * *", "minute field"},
      {"0 0 30 2 *", "day-of-month field"},
      {"0 0 31 apr,jun */2", "day-of-month field"},
      {"* * * *", "has 4 fields"},
      {"0 * * * * *", "has 6 fields"},
      {"", "has 0 fields"},
      {"@reboot", "'@reboot' is not a schedule"},
      {"@every", "@every takes"},
      {"@every 15", "@every takes"},
      {"@every 0s", "@every takes"},
      {"@every 1500ms", "@every takes"},
  }));
  CHECK_THROWS_WITH(cron::Expression(expr).require_possible(), Contains(complaint));
}

// The oracle below shares no code with lib/cron. It is a daemon that wakes every minute and reads the clock,
// and it gets its values from the dice, not from the text.

struct DrawnField {
  std::string text;
  std::array<bool, 60> has{};
};

DrawnField draw_field(Dice& dice, size_t least, size_t most, size_t star_in_ten, const Strings& names = {}) {
  DrawnField field;
  const auto spell = [&](size_t value) {
    return value - least < names.size() && dice.one_in(2) ? names[value - least] : concat(value);
  };
  const bool star = dice.below(10) < star_in_ten;
  for (size_t items = star ? 1 : 1 + dice.below(3); items > 0; --items) {
    const size_t first = star ? least : least + dice.below(most - least + 1);
    const size_t last = star ? most : dice.one_in(2) ? first : first + dice.below(most - first + 1);
    const size_t step = last > first && dice.one_in(3) ? 1 + dice.below(most / 2) : 1;
    field.text += field.text.empty() ? "" : ",";
    field.text += star ? "*" : last > first ? spell(first) + "-" + spell(last) : spell(first);
    if (step > 1) field.text += concat("/", step);
    for (size_t value = first; value <= last; value += step) field.has.at(value) = true;
  }
  return field;
}

struct Oracle {
  DrawnField minute, hour, day, month, weekday;
  cron::DayRule rule;

  /// The larger `stars`, the more days match.
  Oracle(Dice& dice, size_t stars)
      : minute(draw_field(dice, 0, 59, 2)),
        hour(draw_field(dice, 0, 23, 3)),
        day(draw_field(dice, 1, 31, stars)),
        month(draw_field(dice, 1, 12, stars, split("jan Feb MAR apr may jun jul aug sep oct nov dec", " "))),
        weekday(draw_field(dice, 0, 7, stars, split("sun mon TUE wed Thu fri sat", " "))),
        rule(dice.one_in(4) ? cron::DayRule::go_program : cron::DayRule::vixie) {}

  std::string text() const { return join({minute.text, hour.text, day.text, month.text, weekday.text}, " "); }

  bool takes_day(const std::tm& clock) const {
    const bool by_date = day.has[clock.tm_mday];
    const bool by_weekday = weekday.has[clock.tm_wday] || (clock.tm_wday == 0 && weekday.has[7]);
    const bool starred = rule == cron::DayRule::vixie ? day.text[0] == '*' || weekday.text[0] == '*'
                                                      : day.text == "*" || weekday.text == "*";
    return month.has[clock.tm_mon + 1] && (starred ? by_date && by_weekday : by_date || by_weekday);
  }

  /// `wall` counts the seconds that the clock shows as if they were UTC.
  bool takes(std::time_t wall) const {
    if (!minute.has[wall / 60 % 60] || !hour.has[wall / 3600 % 24]) return false;
    std::tm clock{};
    return takes_day(*gmtime_r(&wall, &clock));
  }

  bool keeps_rhythm() const { return hour.text[0] == '*' || std::ranges::count(hour.has, true) == 24; }
};

/// What the clock of a zone shows in each minute from `start`.
struct Stretch {
  std::string zone;
  std::time_t start;
  std::vector<std::time_t> walls;
};

std::time_t wall_at(std::time_t time) {
  std::tm clock{};
  return time + localtime_r(&time, &clock)->tm_gmtoff;
}

/// Three days around each change of the clock from 2023 to 2028, and in 2040, which zone files give by rule.
std::vector<Stretch> stretches_around_changes(const std::string& zone) {
  constexpr std::time_t day = 86'400;
  setenv("TZ", zone.c_str(), 1);
  tzset();
  std::vector<Stretch> stretches;
  for (const int year : {2023, 2024, 2025, 2026, 2027, 2028, 2040}) {
    const std::time_t new_year = instant_of(concat(year, "-01-01T00:00:00Z")).time_since_epoch().count();
    for (std::time_t time = new_year; time < new_year + 365 * day; time += day) {
      if (wall_at(time + day) - wall_at(time) == day) continue;
      Stretch& stretch = stretches.emplace_back(Stretch{zone, time - day});
      for (std::time_t at = stretch.start; at < time + 2 * day; at += 60)
        stretch.walls.push_back(wall_at(at));
    }
  }
  return stretches;
}

using Times = std::vector<std::time_t>;

Times oracle_times(const Oracle& oracle, const Stretch& stretch, std::time_t from, size_t count) {
  Times times;
  const bool keeps_rhythm = oracle.keeps_rhythm();
  const std::time_t* walls = stretch.walls.data();
  const std::time_t warm_up = std::max<std::time_t>(0, (from - stretch.start) / 60 - 120);
  std::time_t reached = walls[warm_up];
  for (std::time_t i = warm_up + 1, end = std::ssize(stretch.walls); i < end; ++i) {
    bool fires = keeps_rhythm && oracle.takes(walls[i]);
    // A fixed time is due when the clock first gets to it, or past it.
    while (!keeps_rhythm && reached < walls[i]) fires = oracle.takes(reached += 60) || fires;
    if (!fires || stretch.start + 60 * i <= from) continue;
    times.push_back(stretch.start + 60 * i);
    if (times.size() == count) break;
  }
  return times;
}

Times oracle_times_in_utc(const Oracle& oracle, std::time_t from, std::time_t until, size_t count) {
  Times times;
  for (std::time_t midnight = from - from % 86'400; midnight < until; midnight += 86'400) {
    if (std::tm clock{}; !oracle.takes_day(*gmtime_r(&midnight, &clock))) continue;
    for (std::time_t time = midnight; time < midnight + 86'400; time += 60) {
      if (time <= from || !oracle.takes(time)) continue;
      times.push_back(time);
      if (times.size() == count) return times;
    }
  }
  return times;
}

void expect_times(const Oracle& oracle, const std::string& zone, std::time_t from, std::time_t until,
                  size_t count, const Times& expected) {
  const auto instant = [](std::time_t time) { return Instant(std::chrono::seconds(time)); };
  const cron::Schedule schedule(cron::Expression(oracle.text(), oracle.rule), cron::Zone(zone), {});
  Times times;
  for (std::optional<Instant> slot = instant(from);
       times.size() < count && (slot = schedule.after(*slot)) && *slot < instant(until);) {
    times.push_back(slot->time_since_epoch().count());
  }
  INFO(oracle.text() << " in " << zone << " from " << cron::utc(instant(from)));
  REQUIRE(times == expected);
  if (times.size() < 3) return;
  REQUIRE(schedule.latest(instant(times[0]), instant(times.back() - 1)) == instant(times[times.size() - 2]));
}

TEST_CASE("5,000 seeded schedules agree with a minute-by-minute oracle across the calendar", "[cron]") {
  Dice dice(5);
  size_t compared = 0;
  for (int i = 0; i < 5000; ++i) {
    const Oracle oracle(dice, 4);
    const auto from = static_cast<std::time_t>(1'700'000'000 + dice.below(2'500'000'000));
    const std::time_t until = from - from % 86'400 + 9 * 366 * 86'400;
    const Times expected = oracle_times_in_utc(oracle, from, until, 4);
    expect_times(oracle, "UTC", from, until, 4, expected);
    compared += expected.size();
  }
  CHECK(compared > 19'000);
}

TEST_CASE("1,000 seeded schedules in each of five zones agree with it around changes of the clock",
          "[cron]") {
  const std::string zone = GENERATE("America/New_York", "Europe/Berlin", "Australia/Lord_Howe",
                                    "America/Santiago", "Africa/Cairo");
  const std::vector<Stretch> stretches = stretches_around_changes(zone);
  REQUIRE(stretches.size() >= 6);
  Dice dice(static_cast<unsigned>(zone.size()));
  size_t across = 0;
  for (int i = 0; i < 1000; ++i) {
    const Stretch& stretch = dice.pick(stretches);
    const auto is_jump = [](std::time_t wall, std::time_t next) { return next != wall + 60; };
    const auto last_before = std::ranges::adjacent_find(stretch.walls, is_jump);
    const std::time_t change = stretch.start + 60 * (last_before - stretch.walls.begin() + 1);
    // Each names the hour that is skipped or repeated.
    const std::time_t odd_hour = std::min(last_before[0] + 60, last_before[1]) / 3600 % 24;
    Oracle oracle(dice, 9);
    while (!oracle.hour.has[odd_hour]) oracle = Oracle(dice, 9);
    const std::time_t from = change + 3600 - static_cast<std::time_t>(dice.below(3 * 3600));
    const Times expected = oracle_times(oracle, stretch, from, 12);
    expect_times(oracle, zone, from, stretch.start + 60 * std::ssize(stretch.walls), 12, expected);
    across += std::ranges::any_of(expected, [&](std::time_t time) { return std::abs(time - change) < 3600; });
  }
  CHECK(across > 250);
}

}  // namespace
}  // namespace zero::test
