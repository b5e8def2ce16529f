#include "sandbox/cgroup.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>

#include "base/error.hpp"
#include "base/size.hpp"
#include "os/file.hpp"

namespace zero::sandbox {
namespace {

constexpr std::string_view name_prefix = "zero-run-";

bool set(const Path& file, const std::string& value) {
  return write(os::Fd(open(file.c_str(), O_WRONLY | O_CLOEXEC)).get(), value.data(), value.size()) ==
         std::ssize(value);
}

/// systemd gives every unit a limit on processes, so that one is handed on and doesn't count here.
bool has_limits(const Path& group) {
  return std::ranges::any_of(std::array{"memory.max", "memory.high", "memory.swap.max", "cpu.max",
                                        "cpuset.cpus", "cpuset.mems", "io.max"},
                             [&](const char* file) {
                               const std::string limit(trim(os::read_or_empty(group / file)));
                               return !limit.empty() && !limit.starts_with("max");
                             });
}

void remove_those_of_killed_runs(const Path& parent) {
  os::visit_directory(parent, [&](std::string_view name, os::EntryType) {
    const auto owner =
        name.starts_with(name_prefix) ? parse_count(name.substr(name_prefix.size())) : std::nullopt;
    if (owner && kill(static_cast<pid_t>(*owner), 0) != 0 && errno == ESRCH) rmdir((parent / name).c_str());
  });
}

}  // namespace

CgroupParent cgroup_parent(const std::string& controller, std::string_view memberships, const Path& mounts) {
  Path own;
  for (const std::string& line : split(memberships, "\n")) {
    const auto [controllers, path] = cut(cut(line, ':').second, ':');
    if (std::ranges::count(split(controllers, ","), controller) > 0)
      return {mounts / controller / Path(path).relative_path(), false};
    if (controllers.empty()) own = mounts / Path(path).relative_path();
  }
  const auto hands_down = [&](const Path& group) {
    return is_one_of(controller, trim(os::read_or_empty(group / "cgroup.subtree_control")));
  };
  if (hands_down(own)) return {own};
  // In version 2 a group with processes has no children. A sibling will do, unless it would lift a limit.
  if (has_limits(own) || !hands_down(own.parent_path())) return {};
  return {own.parent_path(), true, parse_count(trim(os::read_or_empty(own / "pids.max")))};
}

Cgroup::Cgroup(const grant::Limits& limits) {
  using Kind = broker::Denial::Kind;
  if (limits.memory) add("memory", *limits.memory, "oom_kill", {Kind::memory, format_size(*limits.memory)});
  if (limits.processes) add("pids", *limits.processes, "max", {Kind::processes, concat(*limits.processes)});
}

void Cgroup::add(const std::string& controller, int64_t limit, const std::string& counter,
                 broker::Denial denial) {
  const auto [parent, is_version_2, most_processes] =
      cgroup_parent(controller, os::read_or_empty("/proc/self/cgroup"), "/sys/fs/cgroup");
  if (parent.empty() || access(parent.c_str(), W_OK) != 0) return;
  remove_those_of_killed_runs(parent);
  const Path group = parent / concat(name_prefix, getpid());
  mkdir(group.c_str(), S_IRWXU);
  if (most_processes) set(group / "pids.max", concat(*most_processes));
  if (controller == "pids") limit = std::min(limit, most_processes.value_or(limit));
  const bool is_old_memory = controller == "memory" && !is_version_2;
  set(group / (is_old_memory ? "memory.limit_in_bytes" : controller + ".max"), concat(limit));
  if (controller == "memory")
    is_version_2 ? set(group / "memory.swap.max", "0")
                 : set(group / "memory.memsw.limit_in_bytes", concat(limit));
  groups_.push_back(
      {group, os::Fd(open((group / (is_version_2 ? "cgroup.procs" : "tasks")).c_str(), O_WRONLY | O_CLOEXEC)),
       group / (is_old_memory ? "memory.oom_control" : controller + ".events"), counter, std::move(denial)});
}

Cgroup::~Cgroup() {
  for (const Group& group : groups_) rmdir(group.directory.c_str());
}

void Cgroup::enter() const {
  for (const Group& group : groups_) std::ignore = write(group.members.get(), "0", 1);
}

std::vector<broker::Denial> Cgroup::take_denials() {
  std::vector<broker::Denial> denials;
  for (Group& group : groups_) {
    for (const std::string& line : split(os::read_or_empty(group.events), "\n")) {
      const auto [name, value] = cut(line, ' ');
      const int64_t count = parse_count(value).value_or(0);
      if (name == group.counter && count > std::exchange(group.count, count)) denials.push_back(group.denial);
    }
  }
  return denials;
}

}  // namespace zero::sandbox
