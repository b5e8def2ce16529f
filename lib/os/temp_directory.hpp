#pragma once

#include <set>

#include "base/path.hpp"
#include "os/environment.hpp"
#include "os/fd.hpp"

namespace zero::os {

/// Unlike std::filesystem::remove_all, this gets past the read-only directories that build tools leave.
void remove_tree(int base, const char* name, int levels = 256);

/// A private directory that outlasts the run, at a place in /var/tmp that no variable moves. A sandbox hides
/// it with other runs' files, unless it may write there. Throws a SystemError if it can't be made, or someone
/// else has taken that place.
Path lasting_directory(const char* name);

/// A private directory under $TMPDIR or /tmp. It is made when first asked for, and removed with this object.
class TempDirectory {
 public:
  /// Removes those that killed runs left, whether or not this one is ever made.
  explicit TempDirectory(const Environment& environment);
  TempDirectory(const TempDirectory&) = delete;
  TempDirectory& operator=(const TempDirectory&) = delete;
  ~TempDirectory();

  /// Canonical.
  const Path& path();
  /// The directory that holds all of this user's, so that a sandbox can hide them at once. It is empty until
  /// path() is called, and if someone else has taken its name.
  const Path& group() const { return group_; }
  bool exists() const { return !path_.empty(); }

 private:
  Path parent_;
  Path group_;
  Path path_;
  std::set<Path> records_;
  Fd lock_;  ///< held while the directory is in use, which tells a live run's directory from a killed run's
};

}  // namespace zero::os
