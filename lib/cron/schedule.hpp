#pragma once

#include <bitset>
#include <optional>
#include <string_view>

#include "cron/zone.hpp"

namespace zero::cron {

/// When both day fields are restricted, a day matches if either does. This says which fields count as
/// unrestricted.
enum class DayRule {
  vixie,       ///< those that start with `*`, such as `*/2`
  go_program,  ///< only `*` itself
};

/// A parsed schedule, which knows no zone.
class Expression {
 public:
  /// Five fields, one of the @daily family, or "@every 15m", or "@manual". Anything else is an Error with
  /// Exit::usage that names the field.
  explicit Expression(std::string_view text, DayRule rule = DayRule::vixie);

  /// Throws such an Error if it names only dates that don't exist, as `0 0 30 2 *` does.
  void require_possible() const;

  /// Such a schedule has no slots.
  bool is_manual() const { return is_manual_; }
  /// Set for @every, to which the two functions below don't apply.
  std::optional<std::chrono::seconds> interval() const { return interval_; }
  bool has_wildcard_hour() const { return wildcard_hour_; }
  /// The first matching minute that is not before `from`. Nothing if there is none by the year 2200.
  std::optional<WallTime> first_match(WallTime from) const;

 private:
  using Values = std::bitset<60>;

  void read_fields(std::string_view text, DayRule rule);
  bool matches(std::chrono::local_days day) const;

  std::optional<std::chrono::seconds> interval_;
  Values minutes_;
  Values hours_;
  Values days_;
  Values months_;
  Values weekdays_;
  bool is_manual_ = false;
  bool either_day_ = false;
  bool wildcard_hour_ = false;
};

/// The slots of an expression in a zone.
class Schedule {
 public:
  /// The slots of @every are a whole number of intervals away from `anchor`.
  Schedule(Expression expression, Zone zone, Instant anchor)
      : expression_(expression), zone_(std::move(zone)), anchor_(anchor) {}

  /// Always later than `instant`. Nothing if there are no more.
  std::optional<Instant> after(Instant instant) const;
  /// The last slot after `first` and not after `until`; `first` if there is none.
  Instant latest(Instant first, Instant until) const;

 private:
  std::optional<Instant> match_after(Instant instant) const;

  Expression expression_;
  Zone zone_;
  Instant anchor_;
};

}  // namespace zero::cron
