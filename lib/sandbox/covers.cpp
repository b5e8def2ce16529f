#include "sandbox/covers.hpp"

#include <cerrno>

#include "os/file.hpp"
#include "sandbox/mounts.hpp"

namespace zero::sandbox {
namespace {

std::optional<os::FileId> id_of_place(const Path& path) {
  const os::Fd place = os::open_without_links(path);
  return place ? std::optional(os::FileId(os::status_of(place))) : std::nullopt;
}

/// Mounts on the descriptor, so that a command can't send the mount elsewhere by swapping the name.
void mount_on(const os::Fd& place, const os::Fd& tree, const Path& path) {
  const int result =
      move_mount(tree.get(), "", place.get(), "", MOVE_MOUNT_F_EMPTY_PATH | MOVE_MOUNT_T_EMPTY_PATH);
  if (errno != ENOENT)
    check_mount_step(result, "mount on", path);  // one that was just removed needs no cover
}

}  // namespace

bool cover_wholly(const Path& path) {
  const os::Fd place = os::open_without_links(path);
  if (place && is_directory(place)) {
    mount_empty(path, "mode=711");
    return true;
  }
  // Opening a device on a mount that allows none fails for root too, where an empty file would mislead.
  if (place) mount_on(place, copy_tree("/dev/null", sealed_mount), path);
  return false;
}

Covers::Covers(const Layout& layout) : sealed_(layout.sealed) {
  for (const Path& path : layout.places.beneath("/", Treatment::hidden))
    covers_[path].mounted = id_of_place(path);
  renew();
}

void Covers::add(const Path& path, const std::string& stand_in) {
  Cover& cover = covers_[path];
  if (cover.stand_in != stand_in) cover = {stand_in};
}

void Covers::renew() {
  for (const Path& path : sealed_) {
    const os::Fd place = os::open_without_links(path);
    if (place && !is_mount_point(place)) mount_on(place, copy_tree("", sealed_mount, place), path);
  }
  for (auto& [path, cover] : covers_) {
    const os::Fd place = os::open_without_links(path);
    if (!place || os::FileId(os::status_of(place)) == cover.mounted) continue;
    if (cover.stand_in.empty()) {
      if (cover_wholly(path)) restrict_mount(path, sealed_mount);
      cover.mounted = id_of_place(path);
    } else if (!is_directory(place)) {
      const os::Fd tree = copy_tree(Path(shared_in_view) / cover.stand_in, sealed_mount);
      mount_on(place, tree, path);
      cover.mounted.emplace(os::status_of(tree));
    }
  }
  // The kernel drops a cover in /proc when its process ends, and another process may then get that id.
  std::erase_if(covers_, [](const auto& entry) { return is_within(entry.first, "/proc"); });
}

}  // namespace zero::sandbox
