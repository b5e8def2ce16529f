#include "undo/cursor.hpp"

#include <fcntl.h>
#include <cerrno>

namespace zero::undo {
namespace {

/// Each level holds a descriptor.
constexpr size_t most_levels = 256;

}  // namespace

int DirectoryCursor::enter(uint32_t directory) {
  if (!levels_.empty() && levels_.back().index == directory) return levels_.back().directory.get();
  const std::vector<uint32_t> lineage = manifest_.lineage_of(directory);
  if (lineage.size() > most_levels) {
    errno = ENAMETOOLONG;
    return -1;
  }
  while (levels_.size() > lineage.size() ||
         (!levels_.empty() && levels_.back().index != lineage[levels_.size() - 1]))
    levels_.pop_back();
  while (levels_.size() < lineage.size()) {
    constexpr int flags = O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC;
    const uint32_t next = lineage[levels_.size()];
    os::Fd opened(next == 0 ? open(manifest_.root.c_str(), flags)
                            : openat(levels_.back().directory.get(), manifest_.name_of(next), flags));
    if (!opened) return -1;
    levels_.push_back({next, std::move(opened)});
  }
  return levels_.back().directory.get();
}

bool DirectoryCursor::examine(uint32_t directory, const char* name, os::Stat& status) {
  const int fd = enter(directory);
  return fd >= 0 && fstatat(fd, name, &status, AT_SYMLINK_NOFOLLOW) == 0;
}

}  // namespace zero::undo
