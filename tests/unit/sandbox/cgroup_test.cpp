#include "sandbox/cgroup.hpp"

#include "support/check.hpp"
#include "support/scratch.hpp"

namespace zero::test {
namespace {

/// The files of cgroup version 2, as systemd lays them out for a service.
class UnitGroups : public Scratch {
 public:
  UnitGroups() {
    write("system.slice/cgroup.subtree_control", "cpu memory pids\n");
    set("cgroup.subtree_control", "");
    set("memory.max", "max");
    set("cpu.max", "max 100000");
    set("cpuset.cpus", "");
    set("pids.max", "4915");
  }
  void set(const Path& file, std::string_view value) const {
    write("system.slice/job.service" / file, concat(value, "\n"));
  }
  sandbox::CgroupParent parent(const std::string& controller = "memory") const {
    return sandbox::cgroup_parent(controller, "0::/system.slice/job.service\n", work);
  }
};

TEST_CASE("a run's cgroup lies beside its unit's, and takes that one's limit on processes", "[sandbox]") {
  const UnitGroups groups;
  CHECK(groups.parent().directory == groups.work / "system.slice");
  CHECK(groups.parent().most_processes == 4915);
  CHECK(groups.parent("io").directory.empty());
  groups.set("pids.max", "max");
  CHECK_FALSE(groups.parent().most_processes);
}

TEST_CASE("commands stay in a unit's cgroup if that has a limit", "[sandbox]") {
  const auto [file, limit] = GENERATE(table<std::string, std::string>({{"memory.max", "1073741824"},
                                                                       {"memory.high", "1073741824"},
                                                                       {"memory.swap.max", "0"},
                                                                       {"cpu.max", "50000 100000"},
                                                                       {"cpuset.cpus", "0-1"},
                                                                       {"io.max", "8:0 rbps=1048576"}}));
  const UnitGroups groups;
  groups.set(file, limit);
  CHECK(groups.parent().directory.empty());
  groups.set("cgroup.subtree_control", "memory");
  CHECK(groups.parent().directory == groups.work / "system.slice/job.service");
}

TEST_CASE("a controller of cgroup version 1 is used where it is mounted", "[sandbox]") {
  const sandbox::CgroupParent parent =
      sandbox::cgroup_parent("memory", "5:pids:/other\n4:memory:/docker/1f\n0::/\n", "/mounts");
  CHECK(parent.directory == "/mounts/memory/docker/1f");
  CHECK_FALSE(parent.is_version_2);
}

}  // namespace
}  // namespace zero::test
