#pragma once

#include <map>
#include <string>

#include "sandbox/layout.hpp"

namespace zero::sandbox {

/// What is remembered of one name in a folder.
struct SavedEntry {
  /// A folder on the way to guarded paths: it must stay where it is, and only `entries` in it are watched.
  bool is_passage = false;
  /// A passage that may be deleted with all that it holds.
  bool is_disposable = true;
  os::Stat status{};     ///< all zeros if there was no such name
  bool settled = false;  ///< it was old enough that any later change shows in its change time
  std::string content;   ///< of a file or link
  os::Fd folder;         ///< of a passage, to find it again if it is moved
  std::map<std::string, SavedEntry> entries;
};

/// Guards by comparing and putting back. It is all there is without namespaces; with them, it covers what
/// can't be mounted: paths that don't exist yet, links, and nested repositories.
class Snapshot {
 public:
  explicit Snapshot(const Layout& layout);

  /// Call before each command, so that what the user changed in between is kept.
  void save();
  /// Gives a sentence for each path that had changed.
  Strings restore();
  /// Whether restore() has anything to do. This changes nothing, so it is safe while commands run.
  bool differs();

 private:
  std::map<Path, SavedEntry> roots_;  ///< writable places, which no command can move
};

}  // namespace zero::sandbox
