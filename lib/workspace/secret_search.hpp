#pragma once

#include <list>
#include <map>
#include <set>

#include "config/directories.hpp"
#include "os/clock.hpp"
#include "workspace/directory_index.hpp"
#include "workspace/path_set.hpp"

namespace zero::workspace {

/// What a search finds by names alone. All paths are canonical.
struct SecretPaths {
  /// The files whose content must be judged, each with the name that tells its format. That is another
  /// than its own where a link with a secret's name leads to it.
  std::map<Path, Path> candidates;
  /// Directories that can't be searched or are not worth it, such as ~/.gnupg/private-keys-v1.d.
  std::set<Path> unsearched;
  // These three are of the roots only, and are noted here to spare a second walk.
  std::set<Path> checkouts;        ///< the directories that hold a .git
  std::set<Path> git_directories;  ///< those that hold a HEAD, and so may be one of git's
  std::set<std::string> package_manifests;
};

/// Walks the places where secrets may lie. It has no limit of time or size, so that a busy machine or a large
/// tree never weakens it. The indexes make it cheap instead.
class SecretSearch {
 public:
  static constexpr uint32_t any_depth = UINT32_MAX;

  /// `listed` holds the user's own secret paths, and `skipped` the directories not to enter. Both must
  /// outlive this object.
  SecretSearch(const config::Directories& directories, const PathSet& listed, const std::set<Path>& skipped);

  /// Adds a directory that the user opened to the run. Its dependency directories are searched too.
  void add_root(const Path& root);
  /// Adds a directory in which every file is a candidate.
  void add_credentials(const Path& directory) { add_tree(directory, Kind::credentials, any_depth); }
  /// Adds the home directories, and those in which servers keep their applications and settings.
  void add_host();
  /// Adds any other directory, or has it searched again. Returns false if each refresh covers it anyway.
  bool add_directory(const Path& directory, uint32_t depth);

  /// Checks the top of the home directory, and the roots: without `whole_roots`, short of their dependency
  /// directories. The rest is checked as often as takes a twentieth of the run's time, and when it is named.
  void refresh(bool whole_roots);
  const SecretPaths& result() const { return result_; }
  /// The names that these files have in the searched directories.
  std::vector<Path> find_links(const std::set<os::FileId>& ids) const;

 private:
  enum class Kind { root, home, credentials, other };
  struct Tree {
    Kind kind;
    uint32_t depth;
    DirectoryIndex index;
    os::Deadline due = os::Deadline::after(0ms);
  };

  void add_tree(const Path& path, Kind kind, uint32_t depth);
  DirectoryIndex::IsNotable notable_in(const Path& top, Kind kind) const;
  DirectoryIndex::Enters whole_of(const Tree& tree) const;
  DirectoryIndex::Enters core_of(const Tree& tree) const;
  void collect(const Tree& tree, const IndexedDirectory& directory);
  void collect_link(const Path& link, bool is_candidate, bool is_credentials);

  Path home_;
  Path caches_;
  const PathSet& listed_;
  const std::set<Path>& skipped_;
  std::list<Tree> trees_;  ///< a list, since a link that is found adds to it
  SecretPaths result_;
};

}  // namespace zero::workspace
