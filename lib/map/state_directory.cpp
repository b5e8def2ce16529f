#include "map/state_directory.hpp"

#include <fcntl.h>

#include <algorithm>

#include "base/error.hpp"
#include "config/directories.hpp"
#include "os/file.hpp"

namespace zero::map {
namespace {

constexpr std::chrono::days kept_for{30};
constexpr std::string_view earlier_prefix = "results-before-";

void remove_old_maps(const Path& maps) {
  for (const os::DirectoryEntry& entry : os::list_directory(maps)) {
    const Path directory = maps / entry.name;
    std::error_code absent;
    const auto last_used = std::filesystem::last_write_time(directory / "lock", absent);
    if (!absent && last_used < std::chrono::file_clock::now() - kept_for &&
        !os::Lock::is_held(directory / "lock"))
      os::remove_tree(AT_FDCWD, directory.c_str());
  }
}

}  // namespace

StateDirectory::StateDirectory(const std::string& key, bool resumes, const os::Environment& environment,
                               const config::Warn& warn)
    : stand_in_(environment) {
  try {
    take(config::Directories(environment).data, key, resumes);
  } catch (const Error& error) {
    if (error.exit() == Exit::try_later) throw;
    if (resumes) throw Error(Exit::setup, concat("the map cannot be resumed: ", error.what()));
    warn(concat("this map is not recorded, so it cannot be resumed: ", error.what()));
    directory_ = stand_in_.path();
  }
}

void StateDirectory::take(const Path& data_directory, const std::string& key, bool resumes) {
  if (data_directory.empty()) throw Error("HOME is not set");
  const Path maps = data_directory / "maps";
  // So that no directory is removed just as another map takes it.
  const os::Lock all = os::Lock::take(maps / "lock");
  directory_ = maps / key;
  if (os::Lock::is_held(directory_ / "lock"))
    throw Error(Exit::try_later,
                "the same map is running in this workspace; to run two, give each its own --job");
  lock_ = os::Lock::take(directory_ / "lock");
  if (utimensat(AT_FDCWD, (directory_ / "lock").c_str(), nullptr, 0) != 0)
    throw SystemError(concat("cannot write in ", directory_));
  if (!resumes) set_results_aside();
  remove_old_maps(maps);
}

void StateDirectory::set_results_aside() const {
  std::error_code absent;
  for (const Path& file : earlier_results_files()) {
    if (std::filesystem::last_write_time(file, absent) < std::chrono::file_clock::now() - kept_for)
      std::filesystem::remove(file, absent);
  }
  if (std::filesystem::is_empty(results_file(), absent) || absent) return;
  const Path aside = directory_ / concat(earlier_prefix, os::rfc3339(os::now()), ".jsonl");
  if (rename(results_file().c_str(), aside.c_str()) != 0)
    throw SystemError(concat("cannot write in ", directory_));
}

std::vector<Path> StateDirectory::earlier_results_files() const {
  std::vector<Path> files;
  for (const os::DirectoryEntry& entry : os::list_directory(directory_)) {
    if (entry.name.starts_with(earlier_prefix)) files.push_back(directory_ / entry.name);
  }
  std::ranges::reverse(files);
  return files;
}

std::filesystem::file_time_type StateDirectory::created() const {
  // This file is made at the first start, and never written.
  std::error_code absent;
  return std::filesystem::last_write_time(directory_ / "pool.lock", absent);
}

}  // namespace zero::map
