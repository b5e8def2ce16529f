#include "map/home.hpp"

#include <fcntl.h>

#include "base/error.hpp"
#include "config/folders.hpp"
#include "os/file.hpp"

namespace zero::map {
namespace {

constexpr std::chrono::days kept_for{30};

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
  if (!resumes) os::remove_tree(AT_FDCWD, folder_.c_str());
  lock_ = os::Lock::take(folder_ / "lock");
  if (utimensat(AT_FDCWD, (folder_ / "lock").c_str(), nullptr, 0) != 0)
    throw SystemError(concat("cannot write in ", folder_));
  remove_old_maps(maps);
}

}  // namespace zero::map
