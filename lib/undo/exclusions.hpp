#pragma once

#include "undo/cursor.hpp"
#include "workspace/ignore.hpp"

namespace zero::undo {

constexpr std::string_view ignore_file_name = ".gitignore";

/// Decides which names a snapshot leaves out: what git ignores, .git itself, special files and our own state.
class Exclusions {
 public:
  /// `data` is $DATA, which may lie in the tree.
  Exclusions(const Manifest& manifest, const Path& data);

  /// Changes when anything does that the decisions rest on, other than the ignore files in the tree.
  uint64_t digest() const { return digest_; }
  /// Takes up the rules of the directory that `cursor` has entered.
  void follow(const DirectoryCursor& cursor);
  /// For a name in that directory.
  bool excludes(const os::FolderEntry& entry) const;

 private:
  struct Level {
    uint32_t index;
    Path path;
    size_t outer_rules;
  };

  const Manifest& manifest_;
  std::vector<Path> own_directories_;
  workspace::IgnoreRules rules_;
  std::vector<Level> levels_;
  uint64_t digest_;
};

}  // namespace zero::undo
