#include "undo/disk.hpp"

#include <fcntl.h>
#include <sys/statvfs.h>
#include <unistd.h>
#include <cerrno>
#include "os/file.hpp"

namespace zero::undo {
namespace {

/// Small files are the usual work, so they are still kept when large ones no longer are.
constexpr size_t largest_small_file = 256 * KiB;
constexpr size_t left_free_by_small_files = 64 * MiB;
constexpr size_t left_free_by_large_files = 512 * MiB;
constexpr size_t inodes_left_free = 1000;
/// Past this many files, one sync of their file system is quicker than one for each.
constexpr size_t most_synced_singly = 32;

}  // namespace

Path shared_directory_for(const Path& session_directory) {
  return session_directory.parent_path().parent_path() / "undo";
}

bool has_room(const Path& directory, size_t size) {
  struct statvfs disk {};
  // Where the file system doesn't say, the write itself will.
  if (statvfs(directory.c_str(), &disk) != 0 || disk.f_blocks == 0) return true;
  const size_t wanted = size <= largest_small_file ? left_free_by_small_files : left_free_by_large_files;
  return disk.f_bavail * disk.f_frsize >=
             size + std::min<size_t>(wanted, disk.f_blocks * disk.f_frsize / 10) &&
         disk.f_favail >= std::min<size_t>(inodes_left_free, disk.f_files / 10);
}

bool is_out_of_room(const SystemError& error) {
  return error.number() == ENOSPC || error.number() == EDQUOT || error.number() == EFBIG;
}

void sync_files(const Path& directory, const Strings& names) {
  if (names.empty()) return;
  const bool singly = names.size() <= most_synced_singly;
  for (const std::string& name : names) {
    const os::Fd file(open((directory / name).c_str(), O_RDONLY | O_CLOEXEC));
    if (!file || (singly ? fdatasync(file.get()) : syncfs(file.get())) != 0)
      throw SystemError(concat("cannot sync ", directory / name));
    if (!singly) return;
  }
  os::sync_directory(AT_FDCWD, directory);
}

}  // namespace zero::undo
