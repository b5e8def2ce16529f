#include "undo/activity.hpp"

#include <unistd.h>
#include <algorithm>
#include <nlohmann/json.hpp>
#include "os/random.hpp"
#include "undo/death_stamp.hpp"
#include "undo/disk.hpp"
#include "undo/snapshot.hpp"

// Each activity is a file of two lines: its start and, later, its end. Its owner holds a lock on it in
// between.
namespace zero::undo {
namespace {

constexpr std::string_view activity_directory = "activity";
constexpr int activity_version = 1;

Snapshot snapshot_of(const Path& shared, const Activity& activity) {
  return Snapshot(session::Store(shared.parent_path()).directory_of(activity.session));
}

void add_line(const Path& path, const Json& line) {
  try {
    os::AppendLog(path).append(json::dump(line));
  } catch (const Error&) {
    // The disk may be full. An activity that has no end is taken for a killed one.
  }
}

std::optional<Activity> activity_in(const Path& path) {
  os::LogReader lines(path);
  const Json start = json::parse_or_null(lines.next().value_or(""));
  const std::optional<os::Time> from = os::parse_rfc3339(json::text(start, "from"));
  if (!from || json::count(start, "version") != activity_version ||
      !session::is_valid_id(json::text(start, "session")))
    return std::nullopt;
  const Json end = json::parse_or_null(lines.next().value_or(""));
  Activity activity{.session = json::text(start, "session"),
                    .caller = json::text(start, "caller"),
                    .from = *from,
                    .until = os::parse_rfc3339(json::text(end, "until")).value_or(os::Time::max()),
                    .was_killed = json::flag(end, "killed"),
                    .footprint = Footprint::from_json(start)};
  for (const Json& root : json::items(start, "roots")) {
    if (root.is_string()) activity.roots.emplace_back(from_storable(root.get<std::string>()));
  }
  for (const Json& file : json::items(start, "found"))
    activity.found[from_storable(json::text(file, "path"))] =
        os::parse_rfc3339(json::text(file, "changedAt")).value_or(os::Time());
  return activity;
}

/// The first reader to find that an activity's owner was killed records its end.
std::optional<Activity> read_activity(const Path& shared, const Path& path) {
  // An owner writes the end before it lets go of the lock, so the lock is tested first.
  const bool is_live = os::Lock::is_held(path);
  std::optional<Activity> activity = activity_in(path);
  if (!activity || is_live || activity->until != os::Time::max() || os::Lock::is_held(path)) return activity;
  const std::optional<os::Time> death = DeathStamp::time_of_death(snapshot_of(shared, *activity).directory());
  activity->until = death.value_or(os::now());
  activity->was_killed = true;
  add_line(path, {{"until", os::rfc3339(activity->until)}, {"killed", true}});
  return activity;
}

std::map<Path, std::optional<Activity>> activity_files(const Path& shared) {
  std::map<Path, std::optional<Activity>> files;
  for (const os::DirectoryEntry& entry : os::list_directory(shared / activity_directory)) {
    const Path path = shared / activity_directory / entry.name;
    files[path] = read_activity(shared, path);
  }
  return files;
}

bool may_write_in(const Activity& activity, const Path& root) {
  const auto meets = [&](const Path& place) { return is_within(place, root) || is_within(root, place); };
  return activity.roots.empty() ? activity.footprint.evidence_for(root, true, false) != Evidence::none
                                : std::ranges::any_of(activity.roots, meets);
}

bool is_needed_by(const Activity& command, const Activity& other) {
  return other.until >= command.from && other.from <= command.until &&
         std::ranges::any_of(command.roots, [&](const Path& root) { return may_write_in(other, root); });
}

/// A file that can't be read may be just about to get its first line.
bool is_stale_file(const Path& path) {
  os::Stat status{};
  return stat(path.c_str(), &status) == 0 && FileState(status).changed_at < os::now() - 1h &&
         !os::Lock::is_held(path);
}

}  // namespace

Announcement::Announcement(const session::Log& log, const std::vector<Path>& roots,
                           const Footprint& footprint)
    : path_(shared_directory_for(log.directory()) / activity_directory / os::random_hex(16)) {
  try {
    lock_ = os::Lock::try_take(path_);
  } catch (const SystemError&) {
    return;
  }
  Json start = footprint.to_json();
  start.update({{"version", activity_version}, {"session", log.id()}, {"from", os::rfc3339(os::now())}});
  if (log.summary().kind == "child") start["caller"] = log.summary().parent;
  for (const Path& root : roots) start["roots"].push_back(storable(root));
  for (const std::string& path : footprint.paths) {
    if (os::Stat status{}; lstat(path.c_str(), &status) == 0 && !S_ISDIR(status.st_mode))
      start["found"].push_back(
          {{"path", storable(path)}, {"changedAt", os::rfc3339(FileState(status).changed_at)}});
  }
  add_line(path_, start);
}

Announcement::~Announcement() {
  if (lock_) add_line(path_, {{"until", os::rfc3339(os::now())}});
}

std::vector<Activity> read_activities(const Path& shared) {
  std::vector<Activity> activities;
  for (auto& [path, activity] : activity_files(shared)) {
    if (activity) activities.push_back(std::move(*activity));
  }
  return activities;
}

void forget_activities(const Path& shared) {
  // A command that the listing misses has started after this time.
  const os::Time listed = os::now();
  const std::map<Path, std::optional<Activity>> files = activity_files(shared);
  std::vector<const Activity*> unrecorded;
  for (const auto& [path, activity] : files) {
    if (activity && !activity->roots.empty() &&
        (activity->was_killed ? snapshot_of(shared, *activity).exists() : activity->until == os::Time::max()))
      unrecorded.push_back(&*activity);
  }
  for (const auto& file : files) {
    const std::optional<Activity>& activity = file.second;
    const auto needs_it = [&](const Activity* command) { return is_needed_by(*command, *activity); };
    if (activity ? activity->until < listed && std::ranges::none_of(unrecorded, needs_it)
                 : is_stale_file(file.first))
      unlink(file.first.c_str());
  }
}

}  // namespace zero::undo
