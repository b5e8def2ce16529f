#pragma once

#include <map>
#include <optional>

#include "sandbox/layout.hpp"

namespace zero::sandbox {

/// Mounts an empty directory or an unreadable device on a path. Returns whether it was a directory, which is
/// left writable so that mount points can be made in it.
bool cover_wholly(const Path& path);

/// The mounts that lie on single files and directories: stand-ins, and the read-only ones on guarded paths.
/// The kernel drops such a mount when its file is replaced from outside, so process 1 keeps this list and
/// renews them.
class Covers {
 public:
  /// Call it once the view is built.
  explicit Covers(const Layout& layout);

  /// `stand_in` names a file in the shared directory, or is empty to close the path altogether.
  void add(const Path& path, const std::string& stand_in);
  /// Mounts whatever is missing.
  void renew();

 private:
  struct Cover {
    std::string stand_in;
    std::optional<os::FileId> mounted;
  };

  const std::set<Path>& sealed_;
  std::map<Path, Cover> covers_;
};

}  // namespace zero::sandbox
