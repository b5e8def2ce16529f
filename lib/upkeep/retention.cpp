#include "upkeep/retention.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/size.hpp"
#include "config/directories.hpp"
#include "os/file.hpp"
#include "os/lock.hpp"
#include "os/signals.hpp"
#include "upkeep/pruning.hpp"

namespace zero::upkeep {
namespace {

constexpr Duration longest_between_prunings = 1h;
/// What a run adds to its job's history.
constexpr int64_t size_of_record = 512;

/// When the store was last pruned, and about how large it has grown since. It is only a hint, so it is not
/// synced, and a damaged one leads to an early pruning.
struct Gauge {
  int64_t pruned_at = 0;  ///< in milliseconds
  int64_t size = 0;

  static Gauge read(const Path& file) {
    const std::string text = os::read_or_empty(file);
    const auto [time, size] = cut(trim(text), ' ');
    return {parse_count(time).value_or(0), parse_count(size).value_or(0)};
  }

  void write(const Path& file) const {
    os::write_all(os::open_private_file(file, O_WRONLY | O_TRUNC).get(), concat(pruned_at, " ", size, "\n"),
                  file.native());
  }
};

}  // namespace

Retention::Retention(const config::Settings& settings)
    : max_age(parse_duration(settings.get<std::string>("retention.maxAge").value_or(""))),
      max_size(parse_size(settings.get<std::string>("retention.maxSize").value_or(""))) {}

void apply_retention(const config::Settings& settings, const os::Environment& environment,
                     const std::string& session, const config::Warn& warn) {
  const Retention retention(settings);
  const Path data = config::Directories(environment).data;
  if (!retention.is_set() || data.empty()) return;
  try {
    const os::TimeLimitPause pause;
    // Whoever holds the lock for longer is pruning, and no run should wait for that.
    const std::optional<os::Lock> lock =
        os::Lock::try_take(data / "retention.lock", os::Deadline::after(20ms));
    if (!lock) return;
    Gauge gauge = Gauge::read(data / "retention");
    gauge.size += size_of_record;
    // A job keeps a copy of the answer, which is never larger than its session.
    if (!session.empty()) gauge.size += 2 * os::disk_usage(AT_FDCWD, data / "sessions" / session);
    const int64_t now = os::now().time_since_epoch() / 1ms;
    const Duration interval =
        std::min(longest_between_prunings, retention.max_age.value_or(Duration::max()) / 10);
    if (Duration(std::abs(now - gauge.pruned_at)) >= interval ||
        gauge.size > retention.max_size.value_or(INT64_MAX))
      gauge = {now, prune(retention, settings, environment, session)};
    gauge.write(data / "retention");
  } catch (const Error& error) {
    warn(concat("retention could not be applied: ", error.what()));
  }
}

}  // namespace zero::upkeep
