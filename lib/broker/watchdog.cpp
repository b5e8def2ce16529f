#include "broker/watchdog.hpp"

#include <fcntl.h>
#include <sys/statvfs.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <map>

#include "base/size.hpp"
#include "broker/call.hpp"
#include "broker/own_files.hpp"
#include "os/file.hpp"
#include "os/shared_memory.hpp"
#include "os/subreaper.hpp"

namespace zero::broker {
namespace {

constexpr Duration time_between_looks = 25ms;
/// Once temp space is used up, each further command would add what it can write until the first look.
constexpr Duration time_between_close_looks = 1ms;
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

int64_t host_shared_memory() {
  const struct sysinfo figures = host_figures();
  return static_cast<int64_t>(figures.sharedram * figures.mem_unit);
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

/// What the deleted files take that these processes have open, as sort and tac keep theirs.
int64_t space_held_by(const Strings& processes, const std::function<bool(const std::string& file)>& counts) {
  std::map<os::FileId, int64_t> sizes;
  for (const std::string& process : processes) {
    std::error_code gone;
    for (const auto& entry : std::filesystem::directory_iterator(process + "/fd", gone)) {
      os::Stat status{};
      if (stat(entry.path().c_str(), &status) == 0 && S_ISREG(status.st_mode) && status.st_nlink == 0 &&
          counts(entry.path()))
        sizes[os::FileId(status)] = status.st_blocks * 512;
    }
  }
  int64_t bytes = 0;
  for (const auto& [file, size] : sizes) bytes += size;
  return bytes;
}

bool is_in_memory(const std::string& file) {
  const std::string place = std::filesystem::read_symlink(file);
  return place.starts_with("/memfd:") || place.starts_with("/dev/shm/");
}

}  // namespace

ResourceBounds::ResourceBounds(const grant::Limits& given, std::vector<Path> temp_directories)
    : memory(given.memory.value_or(
          static_cast<int64_t>(host_figures().totalram * host_figures().mem_unit / 10 * 8))),
      processes(given.processes.value_or(default_processes)),
      temp_places(std::move(temp_directories)),
      free_at_start(free_space_at(temp_places.front())),
      temp(given.temp.value_or(free_at_start / 4 * 3)),
      host_shared_memory_at_start(host_shared_memory()),
      shares_file(given.shared_with.empty() ? temp_places.back() / "shares" : given.shared_with) {
  using Shares = decltype(shares)::element_type;
  const os::Fd file(open(shares_file.c_str(), O_RDWR | O_CLOEXEC | (given.shared_with.empty() ? O_CREAT : 0),
                         S_IRUSR | S_IWUSR));
  // On a full disk, or once the parent has gone, this run counts for itself.
  const bool is_usable = file && posix_fallocate(file.get(), 0, sizeof(Shares)) == 0;
  shares = os::make_shared_with_forks<Shares>(is_usable ? file.get() : -1);
}

int64_t ResourceBounds::temp_in_excess(const std::function<int64_t()>& also_held) const {
  if (free_at_start - free_space_at(temp_places.front()) <= temp) return 0;
  int64_t used = also_held ? also_held() : 0;
  for (const Path& place : temp_places) used += os::disk_usage(AT_FDCWD, place);
  return used > temp ? used : 0;
}

Watchdog::Watchdog(const ResourceBounds& bounds, SharedRecord& record)
    : bounds_(bounds),
      record_(record),
      next_measure_(os::Deadline::after(time_to_take(bounds.memory))),
      host_tasks_at_limit_(host_figures().procs + bounds.processes / 2) {
  plan_look();
}

os::Deadline Watchdog::plan_look() {
  return next_look_ = os::Deadline::after(temp_used_ > 0 ? time_between_close_looks : time_between_looks);
}

os::Deadline Watchdog::look() {
  if (!next_look_.passed()) return next_look_;
  try {
    if (next_measure_.passed() || host_figures().procs >= host_tasks_at_limit_) measure_processes();
    if (next_temp_measure_.passed()) measure_temp();
  } catch (const std::exception&) {
    // A process or a file went away while it was measured. The next look will do.
  }
  return plan_look();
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
  // Such files count for no process unless it maps them.
  if (memory + others_memory + host_shared_memory() - bounds_.host_shared_memory_at_start > bounds_.memory) {
    memory = std::max(
        memory, memory_of(processes, "/smaps_rollup", {"Pss_Anon", "SwapPss"}) + files_in_memory(processes));
  }
  if (memory + others_memory > bounds_.memory)
    return end_command(Denial::Kind::memory, format_size(bounds_.memory));
  if (own) std::tie(own->memory, own->processes) = std::tuple(memory, threads);
  next_measure_ = os::Deadline::after(time_to_take(bounds_.memory - memory - others_memory));
  host_tasks_at_limit_ = host_figures().procs + bounds_.processes - all_threads + 1;
}

int64_t Watchdog::files_in_memory(const Strings& processes) const {
  if (processes.empty()) return 0;
  const Path directory = processes.front() + "/root/dev/shm";
  int64_t bytes = space_held_by(processes, is_in_memory);
  if (!std::filesystem::equivalent(directory, "/dev/shm")) return bytes + os::disk_usage(AT_FDCWD, directory);
  for (const os::DirectoryEntry& entry : os::list_directory(directory)) {
    if (os::Stat status{};
        lstat((directory / entry.name).c_str(), &status) == 0 && is_own_shm_file(status, record_))
      bytes += status.st_blocks * 512;
  }
  return bytes;
}

/// Only a command that adds to it is ended, so that another can clean up.
void Watchdog::measure_temp() {
  const os::Time start = os::now();
  const int64_t used = bounds_.temp_in_excess(
      [this] { return space_held_by(descendants(bounds_.processes).first, std::not_fn(is_in_memory)); });
  if (used > std::exchange(temp_used_, used))
    end_command(Denial::Kind::temp_space, format_size(bounds_.temp));
  // A build that fills the disk elsewhere makes each look a walk, which may take a twentieth of the time.
  const int64_t rest_per_walk = used > 0 ? 1 : 20;
  next_temp_measure_ =
      os::Deadline::after(std::chrono::duration_cast<Duration>(rest_per_walk * (os::now() - start)));
}

void Watchdog::end_command(Denial::Kind why, const std::string& limit) {
  record_.report(why, limit);
  os::signal_children(SIGKILL);
}

}  // namespace zero::broker
