#include "cron/schedule.hpp"

#include <algorithm>

#include "base/duration.hpp"
#include "base/error.hpp"
#include "base/text.hpp"

namespace zero::cron {
namespace {

namespace chrono = std::chrono;

/// Stored times are read up to the end of the year 2200, in any zone.
constexpr chrono::year_month_day last_date = 2200y / 12 / 30;

constexpr std::pair<std::string_view, std::string_view> macros[]{
    {"@yearly", "0 0 1 1 *"}, {"@annually", "0 0 1 1 *"}, {"@monthly", "0 0 1 * *"}, {"@weekly", "0 0 * * 0"},
    {"@daily", "0 0 * * *"},  {"@midnight", "0 0 * * *"}, {"@hourly", "0 * * * *"},
};

std::string_view expansion_of(std::string_view macro) {
  Strings known{"@every", "@manual"};
  for (const auto& [name, fields] : macros) {
    if (name == macro) return fields;
    known.emplace_back(name);
  }
  throw Error(Exit::usage, concat("'", macro, "' is not a schedule; those with @ are ", join(known, ", ")));
}

chrono::seconds interval_of(const Strings& words) {
  const std::optional<Duration> interval =
      words.size() == 2 && words[0] == "@every" ? parse_duration(words[1]) : std::nullopt;
  // A bare number would be seconds, where most people mean minutes.
  if (!interval || *interval < 1s || *interval % 1s != 0ms || parse_count(words[1])) {
    throw Error(Exit::usage, "@every takes one interval in whole seconds or more, such as 90s, 15m or 1h30m");
  }
  return chrono::duration_cast<chrono::seconds>(*interval);
}

struct Field {
  std::string_view name;
  int64_t least;
  int64_t most;
  std::string_view value_names;  ///< from `least` on

  std::bitset<60> read(std::string_view list) const {
    std::bitset<60> values;
    if (list.starts_with(',') || list.ends_with(',') || contains(list, ",,"))
      reject(list, "has an empty item");
    for (const std::string& item : split(list, ",")) {
      const auto [range, step_text] = cut(item, '/');
      const bool stepped = contains(item, "/");
      const int64_t step = stepped ? std::min<int64_t>(parse_count(step_text).value_or(0), 60) : 1;
      if (step == 0) reject(item, "needs a step from 1 up");
      const auto [first, last] = bounds_of(range, stepped);
      for (int64_t value = first; value <= last; value += step) values.set(value);
    }
    return values;
  }

  std::pair<int64_t, int64_t> bounds_of(std::string_view range, bool stepped) const {
    if (range == "*") return {least, most};
    if (range.empty() || range.starts_with('-') || range.ends_with('-')) reject(range, "lacks a number");
    const auto [first_text, last_text] = cut(range, '-');
    const int64_t first = value_of(first_text);
    if (last_text.empty()) return {first, stepped ? most : first};
    const int64_t last = value_of(last_text);
    if (first > 0 && last_text.starts_with("sun")) return {first, most};  // Sunday is both 0 and 7
    if (last < first) reject(range, "runs backwards; give two ranges with a comma between");
    return {first, last};
  }

  int64_t value_of(std::string_view word) const {
    if (const std::optional<int64_t> number = parse_count(word); number >= least && number <= most)
      return *number;
    const Strings names = split(value_names, " ");
    for (size_t i = 0; i < names.size(); ++i) {
      if (word == names[i] || word == names[i].substr(0, 3)) return least + static_cast<int64_t>(i);
    }
    reject(word, concat("is not a number from ", least, " to ", most,
                        names.empty() ? "" : ", or a name such as " + names[1].substr(0, 3)));
  }

  [[noreturn]] void reject(std::string_view text, std::string_view why) const {
    throw Error(Exit::usage, concat("in the ", name, " field, '", text, "' ", why));
  }
};

constexpr Field minute_field{"minute", 0, 59};
constexpr Field hour_field{"hour", 0, 23};
constexpr Field day_field{"day-of-month", 1, 31};
constexpr Field month_field{
    "month", 1, 12, "january february march april may june july august september october november december"};
constexpr Field weekday_field{"day-of-week", 0, 7,
                              "sunday monday tuesday wednesday thursday friday saturday"};

}  // namespace

Expression::Expression(std::string_view text, DayRule rule) {
  const std::string lower = lowercase(trim(text));
  if (lower == "@manual") {
    is_manual_ = true;
  } else if (lower.starts_with("@every")) {
    interval_ = interval_of(split(lower, " \t"));
  } else {
    read_fields(lower.starts_with('@') ? expansion_of(lower) : std::string_view(lower), rule);
  }
}

void Expression::read_fields(std::string_view text, DayRule rule) {
  const Strings fields = split(text, " \t");
  if (fields.size() != 5) {
    throw Error(Exit::usage,
                concat("the schedule '", text, "' has ", count_of(fields.size(), "field"),
                       "; it needs 5, in quotes: minute, hour, day-of-month, month, day-of-week"));
  }
  minutes_ = minute_field.read(fields[0]);
  hours_ = hour_field.read(fields[1]);
  days_ = day_field.read(fields[2]);
  months_ = month_field.read(fields[3]);
  weekdays_ = weekday_field.read(fields[4]);
  if (weekdays_[7]) weekdays_.set(0);
  const auto is_restricted = [&](const std::string& field) {
    return rule == DayRule::vixie ? !field.starts_with('*') : field != "*";
  };
  either_day_ = is_restricted(fields[2]) && is_restricted(fields[4]);
  wildcard_hour_ = fields[1].starts_with('*') || hours_.count() == 24;
}

void Expression::require_possible() const {
  // A date that exists falls on every day of the week sooner or later.
  if (is_manual_ || interval_ || either_day_) return;
  for (unsigned month = 1; month <= 12; ++month) {
    for (unsigned day = 1; day <= 31; ++day) {
      if (months_[month] && days_[day] && (chrono::month(month) / chrono::day(day)).ok()) return;
    }
  }
  throw Error(Exit::usage, "the day-of-month field names no day that those months have, so it never fires");
}

bool Expression::matches(chrono::local_days day) const {
  const chrono::year_month_day date(day);
  const bool by_date = days_[static_cast<unsigned>(date.day())];
  const bool by_weekday = weekdays_[chrono::weekday(day).c_encoding()];
  return months_[static_cast<unsigned>(date.month())] &&
         (either_day_ ? by_date || by_weekday : by_date && by_weekday);
}

std::optional<WallTime> Expression::first_match(WallTime from) const {
  const auto start = chrono::ceil<chrono::minutes>(from);
  for (auto day = chrono::floor<chrono::days>(start); day <= chrono::local_days(last_date);
       day += chrono::days(1)) {
    if (!matches(day)) continue;
    for (chrono::minutes time = std::max(start - day, 0min); time < 24h; ++time) {
      if (hours_[time / 1h] && minutes_[time % 1h / 1min]) return day + time;
    }
  }
  return std::nullopt;
}

std::optional<Instant> Schedule::after(Instant instant) const {
  const std::optional<chrono::seconds> interval = expression_.interval();
  if (!interval) return expression_.is_manual() ? std::nullopt : match_after(instant);
  const chrono::seconds into_interval = ((instant - anchor_) % *interval + *interval) % *interval;
  const Instant slot = instant - into_interval + *interval;
  return slot <= chrono::sys_days(last_date) ? std::optional(slot) : std::nullopt;
}

std::optional<Instant> Schedule::match_after(Instant instant) const {
  // Around a change of UTC offset, the next slot may have an earlier wall-clock time than now.
  const chrono::seconds least_offset = std::min(zone_.offset_at(instant), zone_.offset_at(instant + 24h));
  std::optional<Instant> repeat;
  for (std::optional<WallTime> wall = WallTime(instant.time_since_epoch() + least_offset);
       (wall = expression_.first_match(*wall + 1s));) {
    const Zone::Occurrence occurs = zone_.when_it_reads(*wall);
    if (occurs.skipped && expression_.has_wildcard_hour()) continue;
    if (occurs.first > instant) return std::min(occurs.first, repeat.value_or(occurs.first));
    if (!repeat && occurs.last > instant && expression_.has_wildcard_hour()) repeat = occurs.last;
  }
  return repeat;
}

Instant Schedule::latest(Instant first, Instant until) const {
  // A binary search, since there may be years of slots in between.
  while (first < until) {
    const Instant middle = first + (until - first) / 2;
    const std::optional<Instant> slot = after(middle);
    if (slot && *slot <= until) {
      first = *slot;
    } else {
      until = middle;
    }
  }
  return first;
}

}  // namespace zero::cron
