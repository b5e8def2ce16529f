#include "sandbox/view.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <climits>

#include "base/error.hpp"
#include "os/file.hpp"
#include "os/random.hpp"
#include "sandbox/covers.hpp"
#include "sandbox/mounts.hpp"

namespace zero::sandbox {
namespace {

using Trees = std::map<Path, os::Fd>;

/// The kernel refuses to rename or remove a directory that is a mount point anywhere in the namespace. These
/// mounts end up underneath the writable ones, so they don't stop files from moving between directories.
void pin_directories_above(const Layout& layout) {
  std::set<Path> directories;
  const auto add_parents = [&](Path path) {
    while (layout.places.is_writable(path.parent_path()) && path.has_relative_path()) {
      path = path.parent_path();
      if (!layout.places.contains(path)) directories.insert(path);
    }
  };
  std::ranges::for_each(layout.sealed, add_parents);
  std::ranges::for_each(layout.pinned, add_parents);
  std::ranges::for_each(layout.places.beneath("/", Treatment::hidden), add_parents);
  for (const Path& directory : directories) {
    if (os::open_without_links(directory)) attach(copy_tree(directory, 0), directory);
  }
}

void mount_own_dev() {
  Trees devices;
  for (const char* device : harmless_devices) {
    if (os::open_without_links(device)) devices[device] = copy_tree(device, MOUNT_ATTR_RDONLY);
  }
  restrict_mount("/", inert_mount, AT_RECURSIVE);
  mount_empty("/dev", "mode=755");
  for (const auto& [path, tree] : devices) attach(tree, path);
  const std::map<const char*, const char*> links{{"/dev/fd", "/proc/self/fd"},
                                                 {"/dev/stdin", "fd/0"},
                                                 {"/dev/stdout", "fd/1"},
                                                 {"/dev/stderr", "fd/2"},
                                                 {"/dev/ptmx", "pts/ptmx"}};
  for (const auto& [link, target] : links) check_mount_step(symlink(target, link), "make", link);
  for (const char* directory : {"/dev/shm", "/dev/pts"})
    check_mount_step(mkdir(directory, ACCESSPERMS), "make", directory);
  mount_empty("/dev/shm", "mode=1777");
  check_mount_step(mount("devpts", "/dev/pts", "devpts", MS_NOSUID | MS_NOEXEC, "newinstance,ptmxmode=666"),
                   "mount on", "/dev/pts");
}

/// A debugger writes to the files of its own processes. The option hides our process 1.
void mount_own_proc() {
  check_mount_step(mount("proc", "/proc", "proc", MS_NOSUID | MS_NODEV | MS_NOEXEC, "hidepid=ptraceable"),
                   "mount on", "/proc");
  // All the rest is the host's and belongs to root, who needs no capability to change it.
  for (const auto& [name, type] : os::list_directory("/proc")) {
    const Path path = "/proc/" + name;
    const bool is_the_hosts = type != os::EntryType::link && !parse_count(name);
    if (is_the_hosts && (geteuid() == 0 || type == os::EntryType::directory))
      attach(copy_tree(path, sealed_mount), path);
  }
}

/// Empty where none can be made, as when something is mounted beneath the host's /tmp.
os::Fd make_tmp_overlay(const Layout& layout) {
  if (layout.private_tmp.empty() || !layout.sees_host) return {};
  // Another view of the same run may still use its own work directory.
  const Path work = concat(layout.private_tmp, "-", os::random_hex(8));
  mkdir(work.c_str(), S_IRWXU);
  try {
    return make_overlay({"/tmp", true, layout.private_tmp, work});
  } catch (const Error&) {
    return {};
  }
}

Trees copy_open_places(const Layout& layout, const os::Fd& tmp_overlay) {
  Trees trees;
  for (const auto& [path, treatment] : layout.places) {
    const bool is_ours = is_within(path, "/proc") || path == "/dev" || path == "/";
    if (treatment == Treatment::hidden || is_ours || !os::open_without_links(path)) continue;
    trees[path] = copy_tree(path, treatment == Treatment::writable ? inert_mount : sealed_mount);
  }
  for (const Overlay& overlay : layout.overlays) trees[overlay.path] = make_overlay(overlay);
  if (!layout.private_tmp.empty())
    trees["/tmp"] = tmp_overlay ? os::Fd(fcntl(tmp_overlay.get(), F_DUPFD_CLOEXEC, 0))
                                : copy_tree(layout.private_tmp, inert_mount);
  trees[shared_in_view] = copy_tree(layout.shared, sealed_mount);
  return trees;
}

/// A cache that the user lacks needs a mount point, and we make nothing in the real home. So a directory of
/// our own takes its place, with each real entry mounted in it.
void rebuild_home(const Path& home) {
  const os::Fd real = os::open_without_links(home);
  const std::vector<os::DirectoryEntry> entries = os::list_directory(real, SIZE_MAX);
  const mode_t mode = os::status_of(real).st_mode;
  mount_empty(home, concat("mode=", mode >> 6 & 7, mode >> 3 & 7, mode & 7));
  for (const auto& [name, type] : entries) {
    if (type == os::EntryType::link) {
      std::array<char, PATH_MAX + 1> target{};
      if (readlinkat(real.get(), name.c_str(), target.data(), PATH_MAX) > 0)
        std::filesystem::create_symlink(target.data(), home / name);
    } else if (os::Stat status{}; fstatat(real.get(), name.c_str(), &status, AT_NO_AUTOMOUNT) == 0) {
      attach(copy_tree(name, sealed_mount, real), home / name);
    }
  }
}

/// Outer places come first, so that a workspace can lie in a hidden directory, and a hidden directory in a
/// cache.
void mount_places(const Layout& layout, const Trees& trees) {
  PathTreatments places = layout.places;
  for (const auto& [path, tree] : trees) places.emplace(path, Treatment::readable);
  if (!layout.other_runs.empty()) places.emplace(layout.other_runs, Treatment::hidden);
  const bool lacks_mount_point =
      std::ranges::any_of(layout.overlays, [](const Overlay& one) { return !one.exists; });
  if (lacks_mount_point) places.emplace(layout.home, Treatment::readable);
  std::vector<Path> emptied{"/dev"};
  for (const auto& [path, treatment] : places) {
    if (const auto tree = trees.find(path); tree != trees.end()) attach(tree->second, path);
    if (treatment == Treatment::hidden && cover_wholly(path)) emptied.push_back(path);
    if (lacks_mount_point && path == layout.home) rebuild_home(emptied.emplace_back(path));
  }
  for (const Path& directory : emptied) restrict_mount(directory, sealed_mount);
}

}  // namespace

os::Fd build_view(const Layout& layout) {
  check_mount_step(mount(nullptr, "/", nullptr, MS_REC | MS_PRIVATE, nullptr), "detach", "/");
  os::Fd tmp_overlay = make_tmp_overlay(layout);
  const Trees trees = copy_open_places(layout, tmp_overlay);
  pin_directories_above(layout);
  if (!layout.places.is_writable("/")) {
    restrict_mount("/", MOUNT_ATTR_RDONLY, AT_RECURSIVE);
  } else {
    for (const char* path : {"/sys", "/proc"}) {
      if (os::open_without_links(path)) attach(copy_tree(path, sealed_mount), path);
    }
  }
  mount_own_dev();
  if (layout.has_own_processes) mount_own_proc();
  mount_places(layout, trees);
  return tmp_overlay;
}

void grant_view(const Layout& layout, const Ruleset& ruleset) {
  ruleset.grant("/", Treatment::readable);
  ruleset.grant("/dev", Treatment::writable);
  if (layout.has_own_processes) ruleset.grant("/proc", Treatment::writable);
  if (!layout.private_tmp.empty()) ruleset.grant("/tmp", Treatment::writable);
  for (const Overlay& overlay : layout.overlays) ruleset.grant(overlay.path, Treatment::writable);
  for (const auto& [path, treatment] : layout.places) ruleset.grant(path, treatment);
}

}  // namespace zero::sandbox
