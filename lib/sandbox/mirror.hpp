#pragma once

#include <functional>

#include "os/file.hpp"
#include "workspace/secrets.hpp"

// What takes the place of an overlay where nothing can be mounted: directories of our own, filled with links
// to the user's files. New files can be made beside those, and a link can be replaced or removed.
namespace zero::sandbox {

/// One pass over all the mirrors of a store. Commands can write in a mirror, so it follows no link there.
class Mirrors {
 public:
  /// The time of `stamp` is when the last complete pass began.
  Mirrors(Path stamp, const workspace::HiddenPaths& hidden);

  /// Adds what is new in `source`. With `holds_many`, each directory in it is the cache of another tool. A
  /// cache that `is_wanted` by its name is mirrored in full; of another, what lies deep is linked whole, and
  /// so can only be read.
  void update(const Path& source, const Path& mirror, bool holds_many,
              const std::function<bool(const std::string&)>& is_wanted);
  void finish() const;

 private:
  class Pass;

  Path stamp_;
  const workspace::HiddenPaths& hidden_;
  time_t last_pass_ = 0;
  time_t began_;
};

/// None if the directory is missing, or may not be listed.
std::vector<os::DirectoryEntry> readable_entries(const Path& directory, size_t limit = SIZE_MAX);

}  // namespace zero::sandbox
