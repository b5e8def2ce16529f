#include "sandbox/covers.hpp"

#include <cerrno>
#include <functional>

#include "os/file.hpp"
#include "sandbox/mounts.hpp"

namespace zero::sandbox {
namespace {

constexpr int most_tries = 10;

std::optional<os::FileId> id_of_place(const Path& path) {
  const os::Fd place = os::open_without_links(path);
  return place ? std::optional(os::FileId(os::status_of(place))) : std::nullopt;
}

/// Mounts what `make_tree` gives for the file at `path`, unless that is nothing. It mounts on the descriptor,
/// so that a command can't send the mount elsewhere by swapping the name.
void mount_on(const Path& path, const std::function<os::Fd(const os::Fd& place)>& make_tree) {
  for (int tries = 1;; ++tries) {
    const os::Fd place = os::open_without_links(path);
    const os::Fd tree = place ? make_tree(place) : os::Fd();
    if (!tree) return;
    const int result =
        move_mount(tree.get(), "", place.get(), "", MOVE_MOUNT_F_EMPTY_PATH | MOVE_MOUNT_T_EMPTY_PATH);
    // A rename drops the old cover before the name leads to the new file, so we may have opened the old one.
    if (result == 0 || errno != ENOENT) return check_mount_step(result, "mount on", path);
    if (tries == most_tries) return;
  }
}

}  // namespace

bool cover_wholly(const Path& path) {
  const os::Fd place = os::open_without_links(path);
  if (place && is_directory(place)) {
    mount_empty(path, "mode=711");
    return true;
  }
  // Opening a device on a mount that allows none fails for root too, where an empty file would mislead.
  mount_on(path, [](const os::Fd&) { return copy_tree("/dev/null", sealed_mount); });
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
    mount_on(path, [](const os::Fd& place) {
      return is_mount_point(place) ? os::Fd() : copy_tree("", sealed_mount, place);
    });
  }
  for (auto& [path, cover] : covers_) {
    const os::Fd place = os::open_without_links(path);
    if (!place || (os::FileId(os::status_of(place)) == cover.mounted && is_mount_point(place))) continue;
    if (cover.stand_in.empty()) {
      if (cover_wholly(path)) restrict_mount(path, sealed_mount);
    } else {
      mount_on(path, [file = Path(shared_in_view) / cover.stand_in](const os::Fd& now) {
        return is_directory(now) ? os::Fd() : copy_tree(file, sealed_mount);
      });
    }
    cover.mounted = id_of_place(path);
  }
  // The kernel drops a cover in /proc when its process ends, and another process may then get that id.
  std::erase_if(covers_, [](const auto& entry) { return is_within(entry.first, "/proc"); });
}

}  // namespace zero::sandbox
