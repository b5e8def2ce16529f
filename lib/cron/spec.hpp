#pragma once

#include <optional>
#include <string>

#include "base/duration.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "child/flags.hpp"
#include "cron/schedule.hpp"
#include "protocol/level.hpp"
#include "protocol/money.hpp"

namespace zero::cron {

constexpr size_t max_prompt_size = 256 * KiB;

/// A job as its user defined it: the part that is exported. What is empty was not asked for or, in a job of
/// the Go program, is not pinned.
struct Spec {
  std::string name;
  std::string expr;
  DayRule day_rule = DayRule::vixie;
  bool paused = false;
  std::string prompt;

  std::string directory;
  std::string zone;
  std::string path;  ///< the PATH
  std::string provider;
  std::string model;
  std::optional<Level> level;
  Strings exec_flags;  ///< each as --name or --name=value, and none that a member here stands for

  std::string condition;  ///< --if
  bool if_changed = false;
  bool remembers = false;
  bool quiet_repeats = false;
  std::string then;
  std::string on_failure;
  std::string on_approval;
  std::optional<Money> budget_daily;
  Duration timeout = 30min;
  int64_t retries = 2;
  Duration retry_delay = 30s;
  Duration jitter = 0ms;

  Expression expression() const { return Expression(expr, day_rule); }
  /// Throws an Error with Exit::usage for what no job may hold. It doesn't look at the host.
  void check() const;
  bool operator==(const Spec&) const = default;
};

Json spec_json(const Spec& spec);
/// Throws an Error that names a field of the wrong kind, or one that is neither a Spec's nor among `others`.
Spec read_spec(const Json& object, std::initializer_list<std::string_view> others = {});

/// Whether it may be an id or a name.
bool is_label(std::string_view text);
/// The Spec's flags for `zero exec`, but for the timeout.
child::Flags flags_of(const Spec& spec);

}  // namespace zero::cron
