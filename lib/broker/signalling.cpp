#include "broker/signalling.hpp"

#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cerrno>

#include "base/text.hpp"
#include "os/file.hpp"

namespace zero::broker {
namespace {

struct ProcessIds {
  int64_t parent = 0;
  int64_t group = 0;
};

std::optional<ProcessIds> kin_of(int64_t pid) {
  const os::Fd file(open(concat("/proc/", pid, "/stat").c_str(), O_RDONLY | O_CLOEXEC));
  std::array<char, KiB> buffer;
  const ssize_t size = read(file.get(), buffer.data(), buffer.size());
  if (size <= 0) return std::nullopt;
  const std::string_view line(buffer.data(), size);
  const Strings fields = split(line.substr(line.rfind(')') + 1), " ");  // a name may hold anything
  return ProcessIds{parse_count(fields.at(1)).value_or(0), parse_count(fields.at(2)).value_or(0)};
}

/// A process group lies within one session, and each command has its own session, so checking one member is
/// enough.
std::optional<int64_t> member_of(int64_t group) {
  const auto belongs = [&](int64_t pid) {
    return pid > 0 && kin_of(pid).value_or(ProcessIds()).group == group;
  };
  if (belongs(group)) return group;
  for (const os::DirectoryEntry& entry : os::list_directory("/proc")) {
    if (const int64_t pid = parse_count(entry.name).value_or(0); belongs(pid)) return pid;
  }
  return std::nullopt;
}

}  // namespace

bool is_descendant(int64_t pid) {
  constexpr int max_generations = 1000;
  for (int generation = 0; generation < max_generations && pid > 1; ++generation) {
    pid = kin_of(pid).value_or(ProcessIds()).parent;
    if (pid == getpid()) return true;
  }
  return false;
}

std::vector<int> signalling_calls() {
  return {SYS_kill, SYS_tkill, SYS_tgkill, SYS_rt_sigqueueinfo, SYS_rt_tgsigqueueinfo};
}

std::optional<CallResult> judge_scheduling(const Call& call) {
  const int number = call.number();
  const bool names_it_second = number == SYS_setpriority || number == SYS_ioprio_set;
  if (!names_it_second && number != SYS_sched_setaffinity && number != SYS_sched_setscheduler &&
      number != SYS_sched_setparam && number != SYS_sched_setattr)
    return std::nullopt;
  const int64_t target = call.int_argument(names_it_second ? 1 : 0);
  if (target == 0 || is_descendant(target)) return CallResult::proceed();
  return CallResult::failure(kin_of(target) ? EPERM : ESRCH);
}

CallResult judge_signal(const Call& call) {
  const int64_t target = call.int_argument(0);
  if (target == 0) return CallResult::proceed();        // the caller's own group
  if (target == -1) return CallResult::failure(EPERM);  // everybody
  const std::optional<int64_t> pid = target > 0 ? target : member_of(-target);
  if (!pid || !kin_of(*pid)) return CallResult::failure(ESRCH);
  return is_descendant(*pid) ? CallResult::proceed()
                             : CallResult::failure(EPERM);  // safe, as the target is in a register
}

}  // namespace zero::broker
