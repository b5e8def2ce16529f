#pragma once

#include "undo/cursor.hpp"
#include "workspace/ignore.hpp"

namespace zero::undo {

constexpr std::string_view ignore_file_name = ".gitignore";

/// Decides which names a snapshot leaves out: what git ignores in dependency, build and cache directories,
/// .git itself, special files and our own state. Outside git, a dependency or cache directory needs no rule.
class Exclusions {
 public:
  /// `data` is $DATA, which may lie in the tree.
  Exclusions(const TreeManifest& manifest, const Path& data);

  /// Changes when anything does that the decisions rest on, other than the ignore files in the tree.
  uint64_t digest() const { return digest_; }
  /// Takes up the rules of the directory that `cursor` has entered.
  void follow(const DirectoryCursor& cursor);

  struct Verdict {
    bool is_excluded;
    bool git_ignores;
  };
  /// For a name in that directory.
  Verdict judge(const os::DirectoryEntry& entry) const;

 private:
  struct Level {
    uint32_t index;
    Path path;
    size_t outer_rules;
    bool git_ignores = false;
    bool is_generated = false;  ///< it is a dependency, build or cache directory, or lies in one
  };

  bool is_dependency_or_cache(const Path& directory) const;
  bool is_generated(const Path& directory) const;

  const TreeManifest& manifest_;
  bool is_in_git_;
  std::vector<Path> closed_directories_;
  workspace::IgnoreRules rules_;
  std::vector<Level> levels_;
  uint64_t digest_;
};

}  // namespace zero::undo
