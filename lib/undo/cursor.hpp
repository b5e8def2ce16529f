#pragma once

#include "undo/manifest.hpp"

namespace zero::undo {

/// Opens a manifest's directories from its root without following any link. It keeps the way to the last one
/// open, so going through the entries in order is cheap.
class DirectoryCursor {
 public:
  struct Level {
    uint32_t index;
    os::Fd directory;
  };

  explicit DirectoryCursor(const TreeManifest& manifest) : manifest_(manifest) {}

  /// A descriptor for openat(2) that lasts until the next call, or -1 with errno set.
  int enter(uint32_t directory);
  /// False, with errno set, if there is no such name or it is out of reach.
  bool examine(uint32_t directory, const char* name, os::Stat& status);
  /// From the root to the directory that was entered last.
  const std::vector<Level>& levels() const { return levels_; }

 private:
  const TreeManifest& manifest_;
  std::vector<Level> levels_;
};

}  // namespace zero::undo
