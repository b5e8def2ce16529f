#include "sandbox/view.hpp"

#include <fcntl.h>
#include <sys/mount.h>
#include <unistd.h>

#include "base/error.hpp"
#include "sandbox/stand_ins.hpp"

namespace zero::sandbox {
namespace {

constexpr uint64_t inert = MOUNT_ATTR_NODEV | MOUNT_ATTR_NOSUID;
constexpr uint64_t sealed = inert | MOUNT_ATTR_RDONLY;

void check(long result, std::string_view verb, const Path& path) {
  if (result < 0) throw SystemError(concat("cannot ", verb, " ", path));
}

bool is_folder(const os::Fd& file) {
  return S_ISDIR(os::status_of(file).st_mode);
}

bool is_mount_point(const os::Fd& file) {
  struct statx status {};
  statx(file.get(), "", AT_EMPTY_PATH, 0, &status);
  return (status.stx_attributes & STATX_ATTR_MOUNT_ROOT) != 0;
}

void restrict_mount(const Path& path, uint64_t attributes, unsigned flags) {
  mount_attr change{.attr_set = attributes};
  check(mount_setattr(AT_FDCWD, path.c_str(), flags, &change, sizeof change), "restrict", path);
}

/// A detached copy of the mounts at `path`.
os::Fd copy_tree(const Path& path, uint64_t attributes) {
  os::Fd tree(open_tree(AT_FDCWD, path.c_str(), OPEN_TREE_CLONE | OPEN_TREE_CLOEXEC | AT_RECURSIVE));
  check(tree.get(), "bind", path);
  mount_attr change{.attr_set = attributes};
  check(mount_setattr(tree.get(), "", AT_EMPTY_PATH | AT_RECURSIVE, &change, sizeof change), "restrict",
        path);
  return tree;
}

void attach(const os::Fd& tree, const Path& path) {
  check(move_mount(tree.get(), "", AT_FDCWD, path.c_str(), MOVE_MOUNT_F_EMPTY_PATH), "mount on", path);
}

void mount_empty(const Path& path, const char* options) {
  check(mount("tmpfs", path.c_str(), "tmpfs", MS_NOSUID | MS_NODEV, options), "mount on", path);
}

/// For a tree whose own place lies under one of our empty folders.
void make_mount_point(const Path& path, const os::Fd& tree) {
  if (open_place(path)) return;
  std::filesystem::create_directories(is_folder(tree) ? path : path.parent_path());
  if (!is_folder(tree)) check(mknod(path.c_str(), S_IFREG, 0), "make", path);
}

/// Opening a device on a mount that allows none fails for root too, where an empty file would mislead.
void cover_file(const Path& path) {
  attach(copy_tree("/dev/null", sealed), path);
}

/// The kernel refuses to rename or remove a folder that is a mount point anywhere in the namespace. These
/// mounts end up underneath the writable ones, so they don't stop files from moving between folders.
void pin_folders_above(const Layout& layout) {
  std::set<Path> folders;
  const auto add_parents = [&](Path path) {
    while (layout.places.treatment_of(path.parent_path()) == Treatment::writable &&
           path.has_relative_path()) {
      path = path.parent_path();
      if (!layout.places.contains(path)) folders.insert(path);
    }
  };
  for (const Path& path : layout.guarded) add_parents(path);
  for (const Path& path : layout.places.beneath("/", Treatment::hidden)) {
    // A folder can be secret because of where it is, as .config/gh is. A file's name moves with it.
    if (const os::Fd place = open_place(path); place && is_folder(place)) add_parents(path);
  }
  for (const Path& folder : folders) {
    if (open_place(folder)) attach(copy_tree(folder, 0), folder);
  }
}

void mount_own_dev() {
  std::map<Path, os::Fd> devices;
  for (const char* device : harmless_devices) {
    if (open_place(device)) devices[device] = copy_tree(device, MOUNT_ATTR_RDONLY);
  }
  restrict_mount("/", inert, AT_RECURSIVE);
  mount_empty("/dev", "mode=755");
  for (const auto& [path, tree] : devices) {
    make_mount_point(path, tree);
    attach(tree, path);
  }
  const std::map<const char*, const char*> links{{"/dev/fd", "/proc/self/fd"},
                                                 {"/dev/stdin", "fd/0"},
                                                 {"/dev/stdout", "fd/1"},
                                                 {"/dev/stderr", "fd/2"},
                                                 {"/dev/ptmx", "pts/ptmx"}};
  for (const auto& [link, target] : links) check(symlink(target, link), "make", link);
  for (const char* folder : {"/dev/shm", "/dev/pts"}) check(mkdir(folder, ACCESSPERMS), "make", folder);
  mount_empty("/dev/shm", "mode=1777");
  check(mount("devpts", "/dev/pts", "devpts", MS_NOSUID | MS_NOEXEC, "newinstance,ptmxmode=666"), "mount on",
        "/dev/pts");
}

/// Read-only, since root needs no capability to write /proc/sys. The option hides our own process 1.
void mount_own_proc() {
  check(mount("proc", "/proc", "proc", MS_RDONLY | MS_NOSUID | MS_NODEV | MS_NOEXEC, "hidepid=ptraceable"),
        "mount on", "/proc");
}

std::map<Path, os::Fd> copy_open_places(const Places& places) {
  std::map<Path, os::Fd> trees;
  for (const auto& [path, treatment] : places) {
    const bool is_ours = is_within(path, "/proc") || path == "/dev" || path == "/";
    if (treatment == Treatment::hidden || is_ours || !open_place(path)) continue;
    trees[path] = copy_tree(path, treatment == Treatment::writable ? inert : sealed);
  }
  return trees;
}

/// They live in our own /dev, which is writable until the view is complete.
std::map<Path, os::Fd> make_stand_ins(const std::set<Path>& secrets) {
  std::map<Path, os::Fd> trees;
  for (const Path& secret : secrets) {
    const os::Fd original = open_place(secret);
    if (!original) continue;
    const Path stand_in = concat("/dev/.stand-in-", trees.size());
    write_stand_in(stand_in, os::status_of(original));
    trees[secret] = copy_tree(stand_in, sealed);
  }
  return trees;
}

/// Outer places come first, so that a workspace can lie in a hidden folder and hold secrets of its own.
void mount_places(Places places, const std::map<Path, os::Fd>& trees) {
  for (const auto& [path, tree] : trees) places.emplace(path, Treatment::hidden);
  std::vector<Path> emptied{"/dev"};
  for (const auto& [path, treatment] : places) {
    if (const auto tree = trees.find(path); tree != trees.end()) {
      make_mount_point(path, tree->second);
      attach(tree->second, path);
      continue;
    }
    const os::Fd secret = treatment == Treatment::hidden ? open_place(path) : os::Fd();
    if (secret && is_folder(secret)) {
      mount_empty(path, "mode=711");
      emptied.push_back(path);
    } else if (secret) {
      cover_file(path);
    }
  }
  for (const Path& folder : emptied) restrict_mount(folder, sealed, 0);
}

}  // namespace

void build_view(const Layout& layout) {
  check(mount(nullptr, "/", nullptr, MS_REC | MS_PRIVATE, nullptr), "detach", "/");
  std::map<Path, os::Fd> trees = copy_open_places(layout.places);
  pin_folders_above(layout);
  if (layout.places.treatment_of("/") != Treatment::writable) {
    restrict_mount("/", MOUNT_ATTR_RDONLY, AT_RECURSIVE);
  } else if (open_place("/sys")) {
    attach(copy_tree("/sys", sealed), "/sys");
  }
  mount_own_dev();
  trees.merge(make_stand_ins(layout.tracked_secrets));
  mount_own_proc();
  if (layout.tmp_is_spare) mount_empty("/tmp", "mode=1777");
  mount_places(layout.places, trees);
  for (const Path& path : layout.guarded) {
    if (open_place(path)) attach(copy_tree(path, sealed), path);
  }
}

void renew_covers(const Layout& layout) {
  for (const Path& path : layout.places.beneath("/", Treatment::hidden)) {
    const os::Fd secret = open_place(path);
    if (!secret || is_mount_point(secret)) continue;
    if (!is_folder(secret)) {
      cover_file(path);
      continue;
    }
    mount_empty(path, "mode=711");
    restrict_mount(path, sealed, 0);
  }
}

void grant_view(const Layout& layout, const Ruleset& ruleset) {
  ruleset.grant("/", Treatment::readable);
  ruleset.grant("/dev", Treatment::writable);
  if (layout.tmp_is_spare) ruleset.grant("/tmp", Treatment::writable);
  for (const auto& [path, treatment] : layout.places) ruleset.grant(path, treatment);
}

}  // namespace zero::sandbox
