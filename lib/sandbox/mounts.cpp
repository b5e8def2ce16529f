#include "sandbox/mounts.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "base/error.hpp"
#include "os/file.hpp"

namespace zero::sandbox {

void check_mount_step(long result, std::string_view verb, const Path& path) {
  if (result < 0) throw SystemError(concat("cannot ", verb, " ", path));
}

bool is_directory(const os::Fd& file) {
  return S_ISDIR(os::status_of(file).st_mode);
}

bool is_mount_point(const os::Fd& file) {
  struct statx status {};
  statx(file.get(), "", AT_EMPTY_PATH, 0, &status);
  return (status.stx_attributes & STATX_ATTR_MOUNT_ROOT) != 0;
}

os::Fd copy_tree(const Path& path, uint64_t attributes, const os::Fd& base) {
  os::Fd tree(open_tree(base ? base.get() : AT_FDCWD, path.c_str(),
                        OPEN_TREE_CLONE | OPEN_TREE_CLOEXEC | AT_RECURSIVE | AT_SYMLINK_NOFOLLOW |
                            AT_NO_AUTOMOUNT | AT_EMPTY_PATH));
  check_mount_step(tree.get(), "bind", path);
  mount_attr change{.attr_set = attributes};
  check_mount_step(mount_setattr(tree.get(), "", AT_EMPTY_PATH | AT_RECURSIVE, &change, sizeof change),
                   "restrict", path);
  return tree;
}

os::Fd make_overlay(const Overlay& overlay) {
  if (!overlay.exists) return copy_tree(overlay.upper, inert_mount);
  const os::Fd context(fsopen("overlay", FSOPEN_CLOEXEC));
  const auto check = [&](long result) { check_mount_step(result, "lay a private cache over", overlay.path); };
  check(context.get());
  // The layers are named by descriptor, since a comma or a colon in a path would split the option.
  std::vector<os::Fd> layers;
  for (const auto& [option, path] :
       {std::pair{"lowerdir", overlay.path}, {"upperdir", overlay.upper}, {"workdir", overlay.work}}) {
    const std::string name =
        concat("/proc/self/fd/", layers.emplace_back(os::open_without_links(path)).get());
    check(fsconfig(context.get(), FSCONFIG_SET_STRING, option, name.c_str(), 0));
  }
  // Without "volatile", unmounting would wait for the whole disk to be synced.
  for (const char* flag : {"userxattr", "volatile"})
    check(fsconfig(context.get(), FSCONFIG_SET_FLAG, flag, nullptr, 0));
  check(fsconfig(context.get(), FSCONFIG_CMD_CREATE, nullptr, nullptr, 0));
  os::Fd tree(fsmount(context.get(), FSMOUNT_CLOEXEC, inert_mount));
  check(tree.get());
  return tree;
}

void refresh_overlay(const os::Fd& overlay) {
  const os::Fd context(fspick(overlay.get(), "", FSPICK_CLOEXEC | FSPICK_EMPTY_PATH));
  fsconfig(context.get(), FSCONFIG_CMD_RECONFIGURE, nullptr, nullptr, 0);
}

void attach(const os::Fd& tree, const Path& path) {
  if (!os::open_without_links(path)) {
    std::filesystem::create_directories(is_directory(tree) ? path : path.parent_path());
    if (!is_directory(tree)) check_mount_step(mknod(path.c_str(), S_IFREG, 0), "make", path);
  }
  check_mount_step(move_mount(tree.get(), "", AT_FDCWD, path.c_str(), MOVE_MOUNT_F_EMPTY_PATH), "mount on",
                   path);
}

void mount_empty(const Path& path, const std::string& options) {
  check_mount_step(mount("tmpfs", path.c_str(), "tmpfs", MS_NOSUID | MS_NODEV, options.c_str()), "mount on",
                   path);
}

void restrict_mount(const Path& path, uint64_t attributes, unsigned flags) {
  mount_attr change{.attr_set = attributes};
  check_mount_step(mount_setattr(AT_FDCWD, path.c_str(), flags, &change, sizeof change), "restrict", path);
}

}  // namespace zero::sandbox
