#pragma once

#include <optional>

#include "os/environment.hpp"
#include "os/lock.hpp"
#include "sandbox/layout.hpp"

namespace zero::sandbox {

/// Gives commands caches and package stores that they can write, and that start with all that the user's own
/// hold. The user's never change, since a poisoned cache would be run outside the sandbox.
class Caches {
 public:
  /// With `lasts`, what commands add is kept under `data` for the workspace's next run, unless another run is
  /// using it. Otherwise it lies in `scratch`.
  Caches(const os::Environment& environment, workspace::Workspace& workspace, const PathTreatments& places,
         const Path& data, const Path& scratch, bool lasts);
  Caches(const Caches&) = delete;
  Caches& operator=(const Caches&) = delete;
  /// Keeps the store within its bound. No overlay may be mounted any more.
  ~Caches();

  /// Where there are mounts. Nothing if a cache lacks a mount point that can't be made.
  std::optional<std::vector<Overlay>> overlays();

  // Where there are none, each cache has a mirror, and a substitute for the home directory leads to those.
  void place_mirrors(PathTreatments& places);
  /// Adds to the mirrors what is new in the user's caches. Of a large cache that neither the workspace nor
  /// `programs` call for, only the top is made writable.
  void warm_mirrors(const Strings& programs);
  /// Brings the substitute home up to date, with the stand-ins for the secrets among the user's settings.
  void update_home();
  /// Without `moves_home`, only the tools that heed a variable find their mirror.
  void point_at_mirrors(os::Environment& environment, bool moves_home) const;
  const Path& substitute_home() const { return substitute_home_; }

 private:
  struct Cache {
    Path path;
    std::string variable;
    std::string beneath;  ///< what the variable names in it
    Path mirror;
  };

  void trim() const;

  workspace::Workspace& workspace_;
  Path home_;
  bool home_is_writable_;
  std::vector<Cache> caches_;
  std::optional<os::Lock> lock_;  ///< of a store that lasts
  Path store_;
  Path substitute_home_;
  std::vector<Overlay> overlays_;
  std::optional<Strings> warmed_in_full_;
  os::Time opened_ = os::now();
};

/// `stores` is $DATA/cache/workspaces. A use is noted only about once an hour.
void remove_unused_caches(const Path& stores, Duration age);

}  // namespace zero::sandbox
