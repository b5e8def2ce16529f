#pragma once

#include <functional>
#include <set>
#include <vector>

#include "base/text.hpp"
#include "os/file.hpp"

namespace zero::workspace {

/// What is remembered of one directory.
struct IndexedDirectory {
  std::string path;        ///< from the root, for which it is empty
  uint32_t depth = 0;      ///< the root's is 0
  int64_t changed_at = 0;  ///< its change time when it was listed, or 0 if it must be listed again
  bool is_denied = false;  ///< we may not list it
  std::vector<os::DirectoryEntry> notable;

  std::string_view name() const { return std::string_view(path).substr(path.rfind('/') + 1); }
  std::string_view parent_name() const;
};

/// Each directory comes before all that it holds.
using IndexedDirectories = std::vector<IndexedDirectory>;

std::string serialize_directories(const IndexedDirectories& directories);
/// Empty if `bytes` is damaged, or of another version.
IndexedDirectories parse_directories(std::string_view bytes);

/// Finds the few notable entries in a large tree, at the cost of one stat for each directory. Adding,
/// removing or renaming an entry moves its directory's change time, which no program can set back, so only
/// such directories are listed again. A cache file carries that knowledge from run to run.
class DirectoryIndex {
 public:
  using IsNotable = std::function<bool(const Path& directory, std::string_view name, os::EntryType type)>;
  using Enters = std::function<bool(const IndexedDirectory&)>;

  /// `cache` may be empty. Its name must differ for each root and each `is_notable`.
  DirectoryIndex(Path root, Path cache, IsNotable is_notable)
      : root_(std::move(root)), cache_(std::move(cache)), is_notable_(std::move(is_notable)) {}

  /// Brings up to date the directories that `enters` accepts, along with all above them. It follows no link.
  /// Returns whether anything notable may have changed.
  bool refresh(const Enters& enters);
  /// Hands over such directories, as of the last refresh.
  void visit(const Enters& enters, const std::function<void(const IndexedDirectory&)>& take) const;
  /// The files in them that have one of these ids. This lists them all.
  std::vector<Path> find_links(const Enters& enters, const std::set<os::FileId>& ids) const;

  const Path& root() const { return root_; }
  Path path_of(const IndexedDirectory& directory) const {
    return directory.path.empty() ? root_ : root_ / directory.path;
  }

 private:
  class Relisting;

  void load();
  void save() const;

  Path root_;
  Path cache_;
  IsNotable is_notable_;
  IndexedDirectories directories_;
};

}  // namespace zero::workspace
