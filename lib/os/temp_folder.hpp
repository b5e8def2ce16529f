#pragma once

#include "base/path.hpp"
#include "os/environment.hpp"
#include "os/fd.hpp"

namespace zero::os {

/// Unlike std::filesystem::remove_all, this gets past the read-only folders that build tools leave.
void remove_tree(int base, const char* name, int levels = 256);

/// A private folder under $TMPDIR or /tmp. It is made when first asked for, and removed with this object.
class TempFolder {
 public:
  explicit TempFolder(const Environment& environment);
  TempFolder(const TempFolder&) = delete;
  TempFolder& operator=(const TempFolder&) = delete;
  ~TempFolder();

  /// Canonical.
  const Path& path();
  bool exists() const { return !path_.empty(); }

 private:
  void remove_abandoned_siblings() const;

  Path parent_;
  Path path_;
  Fd lock_;  ///< held while the folder is in use, which tells a live run's folder from a killed run's
};

}  // namespace zero::os
