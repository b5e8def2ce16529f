#pragma once

#include "os/lock.hpp"
#include "undo/copies.hpp"

namespace zero::undo {

/// What all runs know of one writable root: its latest manifest, the manifests that unconcluded runs began
/// with (their pins), and the copies that any of these name.
class RootStore {
 public:
  /// `shared` is $DATA/undo.
  RootStore(Path shared, std::string name);
  /// With a `session`, of a store for that session alone.
  static std::string name_for(const Path& root, std::string_view session = "");
  static bool is_name(std::string_view name);
  /// Of the stores that may hold garbage, because a writer was cut off or a pin has gone.
  static Strings untidy_names(const Path& shared);

  const std::string& name() const { return name_; }
  Copies copies() const { return Copies(directory_ / "copies"); }
  /// Nothing if it is missing or damaged.
  std::optional<TreeManifest> pinned_by(const std::string& session) const;
  void unpin(const std::string& session) const;
  bool is_untidy() const;

  /// What follows needs this lock.
  std::optional<os::Lock> lock(os::Deadline deadline = os::Deadline::after(0ms)) const;
  /// Brings the manifest up to date and pins it for as long as `snapshot_directory`, which lies in a
  /// session's directory, exists. Gives the git checkouts in the root, or nothing if it has too many names.
  std::optional<std::vector<Path>> pin_present_state(workspace::Workspace& workspace,
                                                     const mask::Masker& masker, const Path& root,
                                                     const Path& snapshot_directory) const;
  /// Removes what no manifest needs, and the whole store if it has no further use.
  void tidy() const;

 private:
  void save(const TreeManifest& manifest) const;
  void pin(const std::string& session) const;
  void mark_untidy() const;
  std::vector<Path> live_pins() const;
  bool is_abandoned() const;

  Path shared_;
  std::string name_;
  Path directory_;
  Path manifest_;
  Path pins_;
};

}  // namespace zero::undo
