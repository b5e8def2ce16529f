#pragma once

#include <map>
#include "undo/attribution.hpp"
#include "undo/blobs.hpp"
#include "undo/manifest.hpp"
#include "workspace/workspace.hpp"

namespace zero::undo {

/// How one root was before a command.
struct RootBaseline {
  TreeManifest manifest;
  /// For an entry whose content was copied.
  std::function<std::optional<ByteSource>(const ManifestEntry&)> open_copy;
};

/// Bounds the large contents that one run keeps, since each of its commands may change the same large file.
class CopyAllowance {
 public:
  bool allows(size_t size) const;
  void count(const std::string& blob, size_t size);

 private:
  std::set<std::string> counted_;
  size_t used_ = 0;
};

/// Works out the changes in a window and who made them, and puts their contents into `blobs`.
class Comparison {
 public:
  /// The state of each of `also` is given even if it has not changed.
  Comparison(Path snapshot_directory, const CommandWindow& window, std::set<Path> also, Blobs& blobs,
             CopyAllowance& allowance)
      : snapshot_directory_(std::move(snapshot_directory)),
        window_(window),
        also_(std::move(also)),
        blobs_(blobs),
        allowance_(allowance) {}

  void add_root(RootBaseline baseline);
  /// Sorted by path. Those that only others made have no states. `workspace` is null if no root is left.
  std::vector<Change> finish(workspace::Workspace* workspace) &&;

 private:
  void attribute(const std::vector<Path>& paths);
  void keep_earlier_content(Change& change, const ManifestEntry& then, const RootBaseline& baseline);
  void keep_contents_from_git(const Path& root);
  void keep_present_content(Change& change, workspace::Workspace* workspace);
  std::string keep(const auto& content);

  Path snapshot_directory_;
  CommandWindow window_;
  std::set<Path> also_;
  Blobs& blobs_;
  CopyAllowance& allowance_;
  std::map<Path, Change> changes_;
  std::set<Path> secrets_;                     ///< that were left out of the baseline
  std::multimap<std::string, Path> from_git_;  ///< earlier contents that are yet to be fetched, by object
};

}  // namespace zero::undo
