#include "sandbox/closed_proc.hpp"

#include <fcntl.h>
#include <mntent.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <memory>

#include "os/file.hpp"
#include "sandbox/carving.hpp"
#include "sandbox/mounts.hpp"

namespace zero::sandbox {

void close_proc(PathTreatments& places) {
  places["/proc"] = Treatment::hidden;
  for (const char* file : {"/proc/cpuinfo", "/proc/meminfo", "/proc/filesystems", "/proc/stat", "/proc/sys"})
    places.emplace(file, Treatment::readable);
}

void hide_other_proc_mounts(PathTreatments& places) {
  const std::unique_ptr<FILE, int (*)(FILE*)> mounts(setmntent("/proc/self/mounts", "re"), endmntent);
  std::array<char, 2 * PATH_MAX> line;
  for (mntent mount{}; mounts && getmntent_r(mounts.get(), &mount, line.data(), line.size());) {
    if (std::string_view(mount.mnt_type) == "proc" && !is_within(mount.mnt_dir, "/proc") &&
        os::open_without_links(mount.mnt_dir))
      places[mount.mnt_dir] = Treatment::hidden;
  }
}

PathTreatments all_but_proc() {
  PathTreatments places;
  places["/"] = Treatment::writable;
  close_proc(places);
  return places;
}

void enforce_closed_proc(const Ruleset& ruleset) {
  // These were opened through the host's mounts, which need not lead past any of those rules. The program is
  // zero, which is started again as a stub.
  for (const char* link : {"/proc/self/exe", "/proc/self/fd/0", "/proc/self/fd/1", "/proc/self/fd/2"}) {
    if (const os::Fd file(open(link, O_PATH | O_CLOEXEC)); file && !is_directory(file))
      ruleset.grant(file, Treatment::writable);
  }
  ruleset.enforce();
}

void close_other_processes() {
  PathTreatments places = all_but_proc();
  os::visit_directory(Path("/proc"), [&](std::string_view name, os::EntryType type) {
    if (type != os::EntryType::link && parse_count(name).value_or(getpid()) == getpid())
      places[concat("/proc/", name)] = Treatment::readable;
  });
  enforce_closed_proc(Carving(std::move(places)).ruleset());
}

}  // namespace zero::sandbox
