#pragma once

#include <string_view>

namespace zero::os {

/// The entries of a process's directory in /proc that can be read with no right to trace it.
constexpr std::string_view public_proc_entries =
    "arch_status attr autogroup cgroup children cmdline comm coredump_filter cpu_resctrl_groups cpuset "
    "gid_map limits loginuid mountinfo mounts mountstats net oom_adj oom_score oom_score_adj projid_map "
    "sched schedstat sessionid setgroups stat statm status timens_offsets timerslack_ns uid_map wchan";

}  // namespace zero::os
