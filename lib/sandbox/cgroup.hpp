#pragma once

#include "broker/shared_record.hpp"
#include "grant/grants.hpp"
#include "os/fd.hpp"

namespace zero::sandbox {

struct CgroupParent {
  Path directory;  ///< empty if there is none
  bool is_version_2 = true;
  std::optional<int64_t> most_processes;  ///< of our own group, if the new one is to lie beside that
};

/// Where a group with this controller can be made. `memberships` is the text of /proc/self/cgroup.
CgroupParent cgroup_parent(const std::string& controller, std::string_view memberships, const Path& mounts);

/// Has the kernel hold a run's commands to the limits that the user gave. It does nothing for a limit whose
/// controller this user can't use, which leaves that to the watchdog.
class Cgroup {
 public:
  explicit Cgroup(const grant::Limits& limits);
  Cgroup(const Cgroup&) = delete;
  Cgroup& operator=(const Cgroup&) = delete;
  ~Cgroup();

  /// For a command's first process.
  void enter() const;
  /// The limits that were hit since the last call.
  std::vector<broker::Denial> take_denials();

 private:
  struct Group {
    Path directory;
    os::Fd members;
    Path events;
    std::string counter;  ///< in `events`
    broker::Denial denial;
    int64_t count = 0;
  };

  void add(const std::string& controller, int64_t limit, const std::string& counter, broker::Denial denial);

  std::vector<Group> groups_;
};

}  // namespace zero::sandbox
