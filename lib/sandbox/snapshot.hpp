#pragma once

#include <map>
#include <string>

#include "sandbox/displacement.hpp"
#include "sandbox/layout.hpp"

namespace zero::sandbox {

/// What is remembered of one name in a directory.
struct SavedEntry {
  /// Which changes may stay.
  enum class Rule {
    none,
    harmless_settings,  ///< in a repository's config
    by_git,             ///< those after which it is as git's index has it
  };

  Rule rule = Rule::none;
  /// A directory on the way to guarded paths: it must stay where it is, and only `entries` in it are watched.
  bool is_passage = false;
  /// A passage that may be deleted with all that it holds.
  bool is_disposable = true;
  /// It is mounted read-only, so while it is the same file, whatever changes in it is someone else's doing.
  bool is_sealed = false;
  os::Stat status{};     ///< all zeros if there was no such name
  bool settled = false;  ///< it was old enough that any later change shows in its change time
  std::string content;   ///< of a file or link
  os::Fd held;           ///< a passage, to find it again if it is moved, or what is sealed, to know it again
  std::map<std::string, SavedEntry> entries;
};

/// Guards paths by comparing them after each command and restoring them. Without namespaces it is the only
/// guard. With them, it covers what can't be mounted: paths that don't exist yet, links, and nested
/// repositories.
class GuardedSnapshot {
 public:
  /// `sealed` lists the paths that are mounted read-only if they exist. The directories above a path in
  /// `lasting` may not be deleted.
  GuardedSnapshot(const workspace::Guarded& guarded, const PathTreatments& places,
                  const std::set<Path>& lasting, const std::set<Path>& sealed);

  /// Call before each command, so that what the user changed in between is kept.
  void save();
  void restore(Displacer& displacer);

 private:
  const PathTreatments& places_;
  std::map<Path, SavedEntry> roots_;  ///< writable places, which no command can move
};

}  // namespace zero::sandbox
