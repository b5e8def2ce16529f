// Lets the file tools see the same /tmp and the same caches as commands do.
#include <unistd.h>

#include "base/error.hpp"
#include "protocol/refusal.hpp"
#include "sandbox/sandbox_parts.hpp"

namespace zero::sandbox {

std::optional<workspace::PrivateView> Sandbox::redirect(const Path& path, workspace::Access access) {
  const bool is_in_tmp = is_within(path, "/tmp");
  if (!parts_ && !is_in_tmp) return std::nullopt;
  if (!parts_) build();
  if (is_within(path, temp_.path())) return std::nullopt;
  const Layout& layout = parts_->confinement.layout();
  const auto exists = [](const Path& file) { return ::access(file.c_str(), F_OK) == 0; };
  if (layout.is_in_private_tmp(path) && path != "/tmp") {
    const Path relative = path.lexically_relative("/tmp");
    // The host's file there may be meant to last, so a file tool doesn't silently write to a private copy of
    // it.
    if (!layout.sees_host || exists(layout.private_tmp / relative) || !exists("/tmp" / *relative.begin()))
      return workspace::PrivateView{layout.private_tmp, layout.private_tmp / relative,
                                    workspace::Access::write};
    return std::nullopt;
  }
  if (access == workspace::Access::write && path.parent_path() == "/tmp" && !layout.places.is_writable(path))
    throw Error(concat("/tmp can't be written on this host; use ", temp_.path(), ", which is $TMPDIR"));
  if (access == workspace::Access::write) return std::nullopt;
  if (const Path& home = parts_->caches.substitute_home();
      parts_->confinement.has_mirrors() && is_within(path, home))
    return workspace::PrivateView{home, path, access};
  for (const Overlay& overlay : layout.overlays) {
    const Path added = overlay.upper / path.lexically_relative(overlay.path);
    // Of a directory that both have, the user's holds more.
    if (is_within(path, overlay.path) && exists(added) && !std::filesystem::is_directory(path))
      return workspace::PrivateView{overlay.upper, added, access};
  }
  return std::nullopt;
}

}  // namespace zero::sandbox
