#include "os/temp_places.hpp"

#include <unistd.h>

#include <array>
#include <cerrno>

#include "base/duration.hpp"
#include "base/text.hpp"
#include "os/file.hpp"

namespace zero::os {
namespace {

/// Either may fail: /dev/shm is emptied when a user logs out, and a service may have a /var/tmp of its own.
/// /tmp can be too full to list before each command.
constexpr std::array record_directories{"/var/tmp", "/dev/shm"};

bool is_group_name(std::string_view name) {
  return name.starts_with("zero-") && parse_count(cut(name, '-').second);
}

std::optional<uid_t> owner_of_directory(const Path& path) {
  Stat status{};
  return lstat(path.c_str(), &status) == 0 && S_ISDIR(status.st_mode) ? std::optional(status.st_uid)
                                                                      : std::nullopt;
}

/// Anyone can leave a link, so it counts only for a directory of its name and its owner. One that a killed
/// run left is removed once the directory is.
void add_recorded(const Path& link, std::set<Path>& places) {
  Stat status{};
  if (lstat(link.c_str(), &status) != 0 || (geteuid() != 0 && status.st_uid != geteuid())) return;
  std::error_code gone;
  const Path directory = std::filesystem::read_symlink(link, gone);
  if (!directory.is_absolute() || directory.filename() != link.filename()) return;
  if (access(directory.c_str(), F_OK) != 0 && errno == ENOENT && status.st_uid == geteuid())
    unlink(link.c_str());
  if (owner_of_directory(directory) != status.st_uid) return;
  const Path group = directory.parent_path();
  const bool has_group =
      is_group_name(group.filename().native()) && owner_of_directory(group) == status.st_uid;
  places.insert(has_group ? group : directory);
}

}  // namespace

bool is_run_directory_name(std::string_view name) {
  return name.starts_with(run_directory_prefix) &&
         name.size() == run_directory_prefix.size() + run_directory_digits;
}

Path run_directory_in(const Path& path) {
  const std::string_view text = path.native();
  const size_t at = text.rfind(concat("/", run_directory_prefix));
  if (at == npos) return {};
  const std::string_view name = cut(text.substr(at + 1), '/').first;
  return is_run_directory_name(name) ? text.substr(0, at + 1 + name.size()) : "";
}

Path group_in(const Path& parent) {
  return parent / concat("zero-", geteuid());
}

std::set<Path> record_run_directory(const Path& path) {
  const Path group = path.parent_path();
  // One inside another run's is hidden with that.
  if (group == group_in("/tmp") || group == group_in("/var/tmp") || !run_directory_in(group).empty())
    return {};
  std::set<Path> links;
  for (const char* directory : record_directories) {
    const Path link = directory / path.filename();
    if (symlink(path.c_str(), link.c_str()) == 0) links.insert(link);
  }
  return links;
}

std::set<Path> TempPlaces::current() {
  std::set<Path> places;
  for (const char* directory : record_directories) add_from(directory, places);
  if (geteuid() == 0) {
    add_from("/tmp", places);
  } else if (owner_of_directory(group_in("/tmp"))) {
    places.insert(group_in("/tmp"));
  }
  return places;
}

void TempPlaces::add_from(const Path& parent, std::set<Path>& places) {
  std::error_code absent;
  const auto changed_at = last_write_time(parent, absent);
  Listing& listing = listings_[parent];
  if (changed_at != listing.changed_at && access(parent.c_str(), R_OK) == 0) {
    // A change within the same tick of the file system's clock would leave this time as it is.
    const bool is_settled = decltype(changed_at)::clock::now() - changed_at > 20ms;
    listing = {is_settled ? changed_at : decltype(changed_at)()};
    visit_directory(parent, [&](std::string_view name, EntryType type) {
      if (type == EntryType::link && is_run_directory_name(name)) add_recorded(parent / name, listing.places);
      if (type != EntryType::directory || !(geteuid() == 0 || name == group_in("").native())) return;
      if (is_group_name(name)) listing.places.insert(parent / name);
      if (name.starts_with("systemd-private-")) listing.private_tmps.insert(parent / name / "tmp");
    });
  }
  places.insert(listing.places.begin(), listing.places.end());
  for (const Path& inner : listing.private_tmps) add_from(inner, places);
}

}  // namespace zero::os
