#pragma once

#include <ctime>
#include <map>
#include <optional>

#include "sandbox/landlock.hpp"
#include "sandbox/layout.hpp"

namespace zero::sandbox {

/// Brings about a layout with Landlock alone. Landlock can only allow, so to hide a file, each directory on
/// the way to it is carved: the directory gets no rights, and each of its other entries gets its own.
class Carving {
 public:
  Carving(const Layout& layout, const workspace::HiddenPaths& hidden);
  /// The paths start at the directory `root`, if there is one. It must outlive this object.
  explicit Carving(PathTreatments places, const os::Fd* root = nullptr);

  /// Made anew if a carved directory has gained an entry since the last call.
  const Ruleset& ruleset();
  /// What the rules come to. The secrets of a writable workspace are not among the hidden places, unless
  /// their directory is carved anyway: nothing can be made in a carved directory.
  const PathTreatments& places() const { return places_; }
  /// The writable roots that had to be carved.
  std::vector<Path> carved_roots() const;

 private:
  void grant_around_hidden(const Path& path, const os::Fd& file, Treatment treatment);
  bool is_stale() const;
  os::Fd open_place(const Path& path) const;

  PathTreatments places_;
  const os::Fd* root_;
  std::set<os::FileId> secret_ids_;
  std::optional<Ruleset> ruleset_;
  std::map<Path, timespec> carved_;  ///< each with the time of its last change
};

}  // namespace zero::sandbox
