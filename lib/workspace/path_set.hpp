#pragma once

#include <set>
#include <vector>

#include "base/path.hpp"
#include "base/wildcard.hpp"

namespace zero::workspace {

/// Files, directories and globs as a user lists them. A directory stands for all that it holds. `*` stays
/// within a name and `**` spans directories, and a glob with no slash matches at any depth of the workspace.
class PathSet {
 public:
  /// Relative entries start in `workspace`, and ~ is `home`.
  PathSet(const std::vector<Path>& entries, const Path& workspace, const Path& home);

  bool contains(const Path& path) const;
  /// Whether it is listed by its own name, and not by a directory or a glob.
  bool names(const Path& path) const { return paths_.contains(path); }
  /// What the entries name now. For a glob that spans directories, this is the directory where it starts.
  std::vector<Path> expanded() const;
  /// The outermost paths that it contains now, found by walking past .git and the directories of
  /// dependencies, and those that it names and that are absent.
  std::set<Path> outermost() const;
  bool empty() const { return paths_.empty(); }
  /// Differs between any two sets that differ.
  const std::string& key() const { return key_; }

 private:
  struct Glob {
    Path base;
    std::string text;
    PathPattern pattern;
  };

  void add_matches_in(const Path& directory, std::set<Path>& found) const;
  void add_glob(std::string_view text, const Path& start);

  std::set<Path> paths_;
  std::vector<Glob> globs_;
  std::string key_;
};

}  // namespace zero::workspace
