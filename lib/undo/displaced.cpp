#include "undo/displaced.hpp"

#include "base/error.hpp"
#include "undo/anchored_path.hpp"
#include "undo/copies.hpp"
#include "workspace/git_layout.hpp"

namespace zero::undo {
namespace {

/// A command can make a tree of any size, and all of it stays where it was displaced to.
constexpr size_t most_displaced_names = 20'000;

Path with_canonical_parent(const Path& path) {
  return workspace::followed(path.parent_path()) / path.filename();
}

class DisplacementReader {
 public:
  explicit DisplacementReader(Blobs& blobs) : blobs_(blobs) {}

  void read(const Path& path, const Path& copy) {
    if (++seen_ > most_displaced_names) return;
    std::set<std::string> names;
    try {
      add_change(path, AnchoredPath(copy), AnchoredPath(path));
      add_names(copy, names);
      add_names(path, names);
    } catch (const SystemError&) {
      // What can't be examined is not taken for absent, and so a rewind leaves it alone.
      return;
    }
    for (const std::string& name : names) read(path / name, copy / name);
  }

  std::vector<Change> changes;

 private:
  static void add_names(const Path& directory, std::set<std::string>& names) {
    if (AnchoredPath(directory).state().kind != FileState::Kind::directory) return;
    for (os::DirectoryEntry& entry : os::list_directory(directory, most_displaced_names)) {
      if (entry.type != os::EntryType::other) names.insert(std::move(entry.name));
    }
  }

  void add_change(const Path& path, const AnchoredPath& displaced, const AnchoredPath& present) {
    Change change{path, displaced.state(), present.state()};
    const std::optional<ByteSource> before = displaced.source();
    const std::optional<ByteSource> after = present.source();
    if (change.before->kind == change.after->kind && change.before->mode == change.after->mode &&
        (!change.after->has_content() || (before && after && before->same_as(*after))))
      return;
    change.before->blob = keep(before);
    change.after->blob = keep(after);
    changes.push_back(std::move(change));
  }

  /// Even a secret is kept, since this may become the only copy of the user's work.
  std::string keep(const std::optional<ByteSource>& file) {
    if (!file || copied_ + file->size() > most_copied) return "";
    std::string blob = blobs_.put_if_room(*file);
    if (!blob.empty()) copied_ += file->size();
    return blob;
  }

  Blobs& blobs_;
  size_t seen_ = 0;
  size_t copied_ = 0;
};

}  // namespace

std::vector<Change> displacement_of(const Path& path, const Path& copy, Blobs& blobs) {
  DisplacementReader reader(blobs);
  reader.read(with_canonical_parent(path), with_canonical_parent(copy));
  return std::move(reader.changes);
}

}  // namespace zero::undo
