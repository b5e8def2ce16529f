#pragma once

#include <map>
#include "undo/blobs.hpp"
#include "undo/manifest.hpp"
#include "workspace/workspace.hpp"

namespace zero::undo {

/// How one root was before a run's first command.
struct Baseline {
  Manifest manifest;
  /// For an entry whose content was copied.
  std::function<std::optional<Source>(const Entry&)> open_copy;
};

/// Works out a run's changes, and puts their contents into `blobs`.
class Comparison {
 public:
  /// The state of each of `also` is given even if it has not changed.
  Comparison(Path snapshot_folder, const std::set<Path>& also, Blobs& blobs)
      : snapshot_folder_(std::move(snapshot_folder)), also_(also), blobs_(blobs) {}

  void add_root(Baseline baseline);
  /// Sorted by path. `workspace` is null if no root is left.
  std::vector<Change> finish(workspace::Workspace* workspace) &&;

 private:
  void consider(const Path& path, const std::optional<Entry>& then, const Baseline& baseline);
  void keep_contents_from_git(const Path& root);

  Path snapshot_folder_;
  const std::set<Path>& also_;
  Blobs& blobs_;
  std::map<Path, Change> changes_;
  std::set<Path> secrets_;                     ///< that were left out of the baseline
  std::multimap<std::string, Path> from_git_;  ///< earlier contents that are yet to be fetched, by object
};

}  // namespace zero::undo
