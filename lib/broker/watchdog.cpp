#include "broker/watchdog.hpp"

#include <sys/statvfs.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "base/size.hpp"
#include "broker/call.hpp"
#include "os/file.hpp"
#include "os/shared_memory.hpp"
#include "os/subreaper.hpp"

namespace zero::broker {
namespace {

constexpr Duration time_between_looks = 25ms;
constexpr Duration longest_time_unmeasured = 1s;
/// About as fast as a program can take new pages.
constexpr int64_t bytes_per_millisecond = 4 * MiB;
/// A quarter of the process ids that the smallest hosts have.
constexpr int64_t default_processes = 8192;

struct sysinfo host_figures() {
  struct sysinfo figures {};
  sysinfo(&figures);
  return figures;
}

int64_t free_space_at(const Path& path) {
  struct statvfs figures {};
  return statvfs(path.c_str(), &figures) == 0 ? static_cast<int64_t>(figures.f_bavail * figures.f_frsize) : 0;
}

Duration time_to_take(int64_t bytes) {
  return std::clamp(Duration(bytes / bytes_per_millisecond), time_between_looks, longest_time_unmeasured);
}

/// The directories in /proc of our descendants, and how many threads they have together.
std::pair<Strings, int64_t> descendants(int64_t most_threads) {
  Strings found{"/proc/self"};
  int64_t threads = -1;
  for (size_t next = 0; next < found.size() && threads <= most_threads; ++next) {
    const std::string tasks = found[next] + "/task/";
    for (const os::DirectoryEntry& task : os::list_directory(tasks)) {
      ++threads;
      for (const std::string& child : split(os::read_or_empty(tasks + task.name + "/children"), " "))
        found.push_back("/proc/" + child);
    }
  }
  found.erase(found.begin());
  return {found, threads};
}

int64_t memory_of(const Strings& processes, const char* file,
                  std::initializer_list<std::string_view> fields) {
  int64_t kibibytes = 0;
  for (const std::string& process : processes) {
    for (const std::string_view field : fields) kibibytes += field_in(process + file, field).value_or(0);
  }
  return kibibytes * int64_t{KiB};
}

int64_t space_taken_in(const Path& directory) {
  int64_t bytes = 0;
  std::error_code gone;
  for (std::filesystem::recursive_directory_iterator entry(
           directory, std::filesystem::directory_options::skip_permission_denied, gone);
       !gone && entry != std::filesystem::end(entry); entry.increment(gone)) {
    if (os::Stat status{}; lstat(entry->path().c_str(), &status) == 0) bytes += status.st_blocks * 512;
  }
  return bytes;
}

}  // namespace

ResourceBounds::ResourceBounds(const grant::Limits& given, std::vector<Path> temp_directories)
    : memory(given.memory.value_or(
          static_cast<int64_t>(host_figures().totalram * host_figures().mem_unit / 10 * 8))),
      processes(given.processes.value_or(default_processes)),
      temp_places(std::move(temp_directories)),
      free_at_start(free_space_at(temp_places.front())),
      temp(given.temp.value_or(free_at_start / 4 * 3)),
      shares(os::make_shared_with_forks<std::array<Share, 64>>()) {}

int64_t ResourceBounds::temp_in_excess() const {
  if (free_at_start - free_space_at(temp_places.front()) <= temp) return 0;
  int64_t used = 0;
  for (const Path& place : temp_places) used += space_taken_in(place);
  return used > temp ? used : 0;
}

Watchdog::Watchdog(const ResourceBounds& bounds, SharedRecord& record)
    : bounds_(bounds),
      record_(record),
      next_look_(os::Deadline::after(time_between_looks)),
      next_measure_(os::Deadline::after(time_to_take(bounds.memory))),
      host_tasks_at_limit_(host_figures().procs + bounds.processes / 2) {}

os::Deadline Watchdog::look() {
  if (!next_look_.passed()) return next_look_;
  try {
    if (next_measure_.passed() || host_figures().procs >= host_tasks_at_limit_) measure_processes();
    if (next_temp_measure_.passed()) measure_temp();
  } catch (const Error&) {
    // A process or a file went away while it was measured. The next look will do.
  }
  return next_look_ = os::Deadline::after(time_between_looks);
}

void Watchdog::measure_processes() {
  const auto [processes, threads] = descendants(bounds_.processes);
  int64_t others_memory = 0;
  int64_t all_threads = threads;
  ResourceBounds::Share* own = nullptr;
  for (ResourceBounds::Share& share : *bounds_.shares) {
    int owner = share.supervisor;
    if (owner != getpid() && owner != 0 && kill(owner, 0) == 0) {
      others_memory += share.memory;
      all_threads += share.processes;
    } else if (owner == getpid() || (!own && share.supervisor.compare_exchange_strong(owner, getpid()))) {
      if (own) own->supervisor = 0;
      own = &share;
    }
  }
  if (all_threads > bounds_.processes) return end_command(Denial::Kind::processes, concat(bounds_.processes));
  // The quick count has pages that forks share several times over, so it is checked before it ends anything.
  int64_t memory = memory_of(processes, "/status", {"RssAnon", "RssShmem", "VmSwap"});
  if (memory + others_memory > bounds_.memory)
    memory = memory_of(processes, "/smaps_rollup", {"Pss_Anon", "Pss_Shmem", "SwapPss"});
  if (memory + others_memory > bounds_.memory)
    return end_command(Denial::Kind::memory, format_size(bounds_.memory));
  if (own) std::tie(own->memory, own->processes) = std::tuple(memory, threads);
  next_measure_ = os::Deadline::after(time_to_take(bounds_.memory - memory - others_memory));
  host_tasks_at_limit_ = host_figures().procs + bounds_.processes - all_threads + 1;
}

/// Only a command that adds to it is ended, so that another can clean up.
void Watchdog::measure_temp() {
  const os::Time start = os::now();
  const int64_t used = bounds_.temp_in_excess();
  if (used > std::exchange(temp_used_, used))
    end_command(Denial::Kind::temp_space, format_size(bounds_.temp));
  // A build that fills the disk elsewhere makes each look a walk, which may take a twentieth of the time.
  next_temp_measure_ = os::Deadline::after(std::chrono::duration_cast<Duration>(20 * (os::now() - start)));
}

void Watchdog::end_command(Denial::Kind why, const std::string& limit) {
  record_.report(why, limit);
  os::signal_children(SIGKILL);
}

}  // namespace zero::broker
