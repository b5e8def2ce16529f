#include "os/temp_folder.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cstdlib>

#include "base/error.hpp"
#include "base/text.hpp"
#include "os/clock.hpp"
#include "os/file.hpp"

namespace zero::os {
namespace {

constexpr std::string_view prefix = "zero-run-";
constexpr size_t max_siblings_seen = 2000;

Fd open_folder(int base, const char* name) {
  return Fd(openat(base, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
}

}  // namespace

void remove_tree(int base, const char* name, int levels) {
  if (unlinkat(base, name, 0) == 0 || levels == 0) return;
  fchmodat(base, name, S_IRWXU, AT_SYMLINK_NOFOLLOW);
  if (const Fd folder = open_folder(base, name)) {
    for (const FolderEntry& entry : list_folder(folder, SIZE_MAX)) {
      remove_tree(folder.get(), entry.name.c_str(), levels - 1);
    }
  }
  unlinkat(base, name, AT_REMOVEDIR);
}

TempFolder::TempFolder(const Environment& environment) : parent_(environment.get("TMPDIR")) {
  if (!parent_.is_absolute()) parent_ = "/tmp";
}

TempFolder::~TempFolder() {
  try {
    if (exists()) remove_tree(AT_FDCWD, path_.c_str());
  } catch (const Error&) {
    // The next run removes what is left.
  }
}

const Path& TempFolder::path() {
  if (exists()) return path_;
  std::string name = parent_ / concat(prefix, "XXXXXX");
  if (!mkdtemp(name.data())) throw SystemError(concat("cannot make a temporary folder in ", parent_));
  path_ = std::filesystem::canonical(name);
  lock_ = open_folder(AT_FDCWD, path_.c_str());
  flock(lock_.get(), LOCK_EX | LOCK_NB);
  remove_abandoned_siblings();
  return path_;
}

void TempFolder::remove_abandoned_siblings() const {
  // A younger folder may belong to a run that has made it and not yet locked it.
  const std::time_t old_enough = std::chrono::system_clock::to_time_t(now() - 1min);
  const Fd parent = open_folder(AT_FDCWD, path_.parent_path().c_str());
  if (!parent) return;
  for (const FolderEntry& entry : list_folder(parent, max_siblings_seen)) {
    if (!entry.name.starts_with(prefix) || entry.name.size() != path_.filename().native().size()) continue;
    const Fd folder = open_folder(parent.get(), entry.name.c_str());
    if (!folder) continue;
    const Stat status = status_of(folder);
    if (status.st_uid == geteuid() && status.st_mtime < old_enough &&
        flock(folder.get(), LOCK_EX | LOCK_NB) == 0) {
      remove_tree(parent.get(), entry.name.c_str());
    }
  }
}

}  // namespace zero::os
