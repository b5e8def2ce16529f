#include "os/process_limit.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>

#include "base/error.hpp"
#include "os/file.hpp"

namespace zero::os {
namespace {

/// Each thread counts against the limit.
int64_t threads_of_user() {
  int64_t threads = 0;
  for (const DirectoryEntry& entry : list_directory(Path("/proc"))) {
    Stat tasks{};
    if (parse_count(entry.name) && stat(concat("/proc/", entry.name, "/task").c_str(), &tasks) == 0 &&
        tasks.st_uid == getuid())
      threads += static_cast<int64_t>(tasks.st_nlink) - 2;
  }
  return threads;
}

int64_t room_in_groups() {
  int64_t room = INT64_MAX;
  for (const std::string& line : split(read_or_empty("/proc/self/cgroup"), "\n")) {
    const auto [controllers, path] = cut(cut(line, ':').second, ':');
    if (!controllers.empty() && controllers != "pids") continue;
    const Path top = Path("/sys/fs/cgroup") / controllers;
    for (Path group = Path(path).relative_path();; group = group.parent_path()) {
      const auto number = [&](const char* name) {
        return parse_count(trim(read_or_empty(top / group / name)));
      };
      if (const auto most = number("pids.max"))
        room = std::min(room, *most - number("pids.current").value_or(0));
      if (group.empty()) break;
    }
  }
  return room;
}

}  // namespace

size_t room_for_processes() {
  rlimit limit{};
  getrlimit(RLIMIT_NPROC, &limit);
  const bool is_limited = getuid() != 0 && limit.rlim_cur != RLIM_INFINITY;
  int64_t room = is_limited ? static_cast<int64_t>(limit.rlim_cur) : INT64_MAX;
  try {
    if (is_limited) room -= threads_of_user();
    room = std::min(room, room_in_groups());
  } catch (const Error&) {
    // Where these are closed to us, a fork that fails is the only sign.
  }
  return std::max<int64_t>(0, room);
}

}  // namespace zero::os
