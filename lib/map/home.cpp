#include "map/home.hpp"

#include <fcntl.h>

#include <algorithm>

#include "base/error.hpp"
#include "config/folders.hpp"
#include "os/file.hpp"

namespace zero::map {
namespace {

constexpr std::chrono::days kept_for{30};
constexpr std::string_view earlier_prefix = "results-before-";

void remove_old_maps(const Path& maps) {
  for (const os::FolderEntry& entry : os::list_folder(maps)) {
    const Path folder = maps / entry.name;
    std::error_code absent;
    const auto last_used = std::filesystem::last_write_time(folder / "lock", absent);
    if (!absent && last_used < std::chrono::file_clock::now() - kept_for &&
        !os::Lock::is_held(folder / "lock"))
      os::remove_tree(AT_FDCWD, folder.c_str());
  }
}

}  // namespace

Home::Home(const std::string& key, bool resumes, const os::Environment& environment, const config::Warn& warn)
    : stand_in_(environment) {
  try {
    take(config::Folders(environment).data, key, resumes);
  } catch (const Error& error) {
    if (error.exit() == Exit::try_later) throw;
    if (resumes) throw Error(Exit::setup, concat("the map cannot be resumed: ", error.what()));
    warn(concat("this map is not recorded, so it cannot be resumed: ", error.what()));
    folder_ = stand_in_.path();
  }
}

void Home::take(const Path& data_folder, const std::string& key, bool resumes) {
  if (data_folder.empty()) throw Error("HOME is not set");
  const Path maps = data_folder / "maps";
  // So that no folder is removed just as another map takes it.
  const os::Lock all = os::Lock::take(maps / "lock");
  folder_ = maps / key;
  if (os::Lock::is_held(folder_ / "lock"))
    throw Error(Exit::try_later,
                "the same map is running in this workspace; to run two, give each its own --job");
  lock_ = os::Lock::take(folder_ / "lock");
  if (utimensat(AT_FDCWD, (folder_ / "lock").c_str(), nullptr, 0) != 0)
    throw SystemError(concat("cannot write in ", folder_));
  if (!resumes) set_results_aside();
  remove_old_maps(maps);
}

void Home::set_results_aside() const {
  std::error_code absent;
  for (const Path& file : earlier_results_files()) {
    if (std::filesystem::last_write_time(file, absent) < std::chrono::file_clock::now() - kept_for)
      std::filesystem::remove(file, absent);
  }
  if (std::filesystem::is_empty(results_file(), absent) || absent) return;
  const Path aside = folder_ / concat(earlier_prefix, os::rfc3339(os::now()), ".jsonl");
  if (rename(results_file().c_str(), aside.c_str()) != 0)
    throw SystemError(concat("cannot write in ", folder_));
}

std::vector<Path> Home::earlier_results_files() const {
  std::vector<Path> files;
  for (const os::FolderEntry& entry : os::list_folder(folder_)) {
    if (entry.name.starts_with(earlier_prefix)) files.push_back(folder_ / entry.name);
  }
  std::ranges::reverse(files);
  return files;
}

std::filesystem::file_time_type Home::created() const {
  // This file is made at the first start, and never written.
  std::error_code absent;
  return std::filesystem::last_write_time(folder_ / "pool.lock", absent);
}

}  // namespace zero::map
