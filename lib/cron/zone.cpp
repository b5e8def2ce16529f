#include "cron/zone.hpp"

#include <fcntl.h>

#include <cstdlib>
#include <ctime>

#include "base/error.hpp"
#include "base/text.hpp"
#include "os/clock.hpp"
#include "os/file.hpp"

namespace zero::cron {
namespace {

constexpr std::string_view zone_database = "/usr/share/zoneinfo/";
constexpr const char* host_zone_file = "/etc/localtime";

/// The C library takes any name, and gives UTC for one that it doesn't know.
bool is_zone_file(const std::string& path) {
  const os::Fd file(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  return file && S_ISREG(os::status_of(file).st_mode) && os::read_at(file, 0, 4, path) == "TZif";
}

}  // namespace

Zone::Zone(std::string name) : name_(std::move(name)), tz_("UTC0") {
  if (name_ == "UTC") return;
  const std::string file = name_ == "Local" ? host_zone_file : concat(zone_database, name_);
  if (contains(name_, "..") || !is_zone_file(file)) {
    throw Error(Exit::usage,
                concat("unknown time zone '", name_, "'; give --tz UTC, or the name of a file in ",
                       zone_database, " (package tzdata), such as Europe/Berlin"));
  }
  tz_ = ":" + file;
}

Zone Zone::here(const os::Environment& environment) {
  std::string name = environment.get("TZ");
  if (name.starts_with(':')) name.erase(0, 1);
  if (name == "UTC0") return Zone("UTC");
  if (name.empty() || name == host_zone_file) {
    if (!is_zone_file(host_zone_file)) return Zone("UTC");
    std::error_code not_a_link;
    name = std::filesystem::read_symlink(host_zone_file, not_a_link);
    if (!contains(name, zone_database)) return Zone("Local");
  }
  const size_t database = name.find(zone_database);
  return Zone(database == npos ? name : name.substr(database + zone_database.size()));
}

std::chrono::seconds Zone::offset_at(Instant instant) const {
  if (const char* selected = std::getenv("TZ"); !selected || selected != tz_) {
    setenv("TZ", tz_.c_str(), 1);
    tzset();
  }
  const std::time_t seconds = instant.time_since_epoch().count();
  std::tm fields{};
  localtime_r(&seconds, &fields);
  return std::chrono::seconds(fields.tm_gmtoff);
}

Zone::Occurrence Zone::when_it_reads(WallTime wall) const {
  // No zone is a day off UTC, and none changes its offset twice in two days.
  const Instant as_utc(wall.time_since_epoch());
  const std::chrono::seconds before = offset_at(as_utc - 24h);
  const std::chrono::seconds after = offset_at(as_utc + 24h);
  const Instant by_old = as_utc - before;
  const Instant by_new = as_utc - after;
  const bool old_holds = before == after || offset_at(by_old) == before;
  const bool new_holds = before == after || offset_at(by_new) == after;
  if (old_holds || new_holds) return {old_holds ? by_old : by_new, new_holds ? by_new : by_old, false};

  Instant jump = by_old;
  for (Instant earlier = by_new; jump - earlier > 1s;) {
    const Instant middle = earlier + (jump - earlier) / 2;
    (offset_at(middle) == before ? earlier : jump) = middle;
  }
  return {jump, jump, true};
}

std::string Zone::rfc3339(Instant instant) const {
  const auto offset = std::chrono::duration_cast<std::chrono::minutes>(offset_at(instant));
  const std::string local = os::format_time(instant + offset, "%Y-%m-%dT%H:%M:%S");
  if (offset == 0min) return local + 'Z';
  return local + os::format_time(os::Time(std::chrono::abs(offset)), offset < 0min ? "-%H:%M" : "+%H:%M");
}

}  // namespace zero::cron
