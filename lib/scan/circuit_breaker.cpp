#include "scan/circuit_breaker.hpp"

#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "base/version.hpp"
#include "os/atomic_file.hpp"
#include "os/lock.hpp"

namespace zero::scan {
namespace {

constexpr int64_t breaker_version = 1;
constexpr size_t failures_to_open = 3;
constexpr Duration breaker_window = 10min;
constexpr Duration lock_timeout = 2s;

}  // namespace

void CircuitBreaker::require_closed(os::Time now) {
  load(now);
  if (failures_.size() < failures_to_open || failures_.back() - failures_.front() > breaker_window) return;
  const os::Time closes = failures_.back() + breaker_window;
  if (now >= closes) return;
  throw Error(concat("its breaker is open until ", os::format_time(closes, "%H:%M:%S UTC"), " after ",
                     failures_to_open, " failures; the last time, ", last_reason_));
}

void CircuitBreaker::count_failure(os::Time now, const std::string& reason) {
  const auto add = [&] {
    failures_.push_back(now);
    if (failures_.size() > failures_to_open) failures_.erase(failures_.begin());
    last_reason_ = reason;
  };
  if (file_.empty()) return add();
  try {
    const auto lock = os::Lock::try_take(concat(file_, ".lock"), os::Deadline::after(lock_timeout));
    if (!lock) throw Error("the breaker's file is locked");
    load(now);
    add();
    save();
  } catch (const Error&) {
    // The failure itself is what gets reported, and from here on this process counts alone.
    file_.clear();
    if (failures_.empty() || failures_.back() != now) add();
  }
}

/// A damaged file reads as no failures.
void CircuitBreaker::load(os::Time now) {
  if (file_.empty()) return;
  const Json state = json::parse_or_null(os::read_small_file(file_, MiB).value_or(""));
  refuse_if_newer(file_.native(), json::count(state, "version"), breaker_version);
  failures_.clear();
  for (const Json& item : json::items(state, "failures")) {
    const auto time = item.is_string() ? os::parse_rfc3339(item.get<std::string>()) : std::nullopt;
    // A time far in the future is ignored, since it means that the clock was set back.
    if (time && *time <= now + breaker_window) failures_.push_back(*time);
  }
  last_reason_ = json::text(state, "reason");
}

void CircuitBreaker::save() const {
  Strings times;
  for (const os::Time time : failures_) times.push_back(os::rfc3339(time));
  const Json state{{"version", breaker_version}, {"failures", times}, {"reason", last_reason_}};
  os::write_private_file(file_, json::dump(state) + '\n');
}

}  // namespace zero::scan
