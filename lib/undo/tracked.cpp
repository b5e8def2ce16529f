#include "undo/tracked.hpp"

#include <fcntl.h>
#include "base/encoding.hpp"
#include "os/signals.hpp"
#include "undo/cursor.hpp"
#include "undo/source.hpp"
#include "workspace/git_index.hpp"
#include "workspace/git_layout.hpp"
#include "workspace/git_objects.hpp"
#include "workspace/resolve.hpp"

namespace zero::undo {
namespace {

/// A larger file is quicker to copy than to hash.
constexpr int64_t largest_hashed_file = MiB;

/// A filter may change a file's bytes and keep its size. That of Git LFS never does.
bool names_a_filter(int directory, const char* attributes) {
  const std::optional<ByteSource> file = ByteSource::open(directory, attributes);
  const std::string text = file ? replace_all(file->read(0, MiB), "filter=lfs", "") : "";
  return contains(text, "filter=") || contains(text, "working-tree-encoding=");
}

class IndexMatcher {
 public:
  IndexMatcher(TreeManifest& manifest, Path checkout, int64_t index_written_ns, os::Time started)
      : manifest_(manifest),
        checkout_(std::move(checkout)),
        index_written_ns_(index_written_ns),
        started_(started),
        cursor_(manifest),
        marks_(manifest.entries.size()) {}

  void run(const Path& scratch) {
    has_filters_ = has_filters();
    const std::string prefix = (manifest_.root / "").native().substr((checkout_ / "").native().size());
    workspace::visit_git_index(checkout_, [&](const workspace::IndexEntry& tracked) {
      if (!tracked.path.starts_with(prefix)) return;
      if (const std::optional<uint32_t> index = reach(tracked.path.substr(prefix.size())))
        match(*index, tracked);
    });
    check_candidates(scratch);
    for (uint32_t i = 0; i < marks_.size(); ++i) drop_what_is_untracked(i);
  }

 private:
  struct Marks {
    bool tracked = false;
    bool in_git = false;
  };

  bool has_filters() {
    const Path git = workspace::common_directory_of(workspace::git_directory_of(checkout_));
    bool found = names_a_filter(AT_FDCWD, (git / "info/attributes").c_str());
    for (Path above = manifest_.root; above != checkout_ && !found;) {
      above = above.parent_path();
      found = names_a_filter(AT_FDCWD, (above / ".gitattributes").c_str());
    }
    for (uint32_t i = 0; i < marks_.size() && !found; ++i) {
      found = manifest_.name_of(i) == std::string_view(".gitattributes") &&
              names_a_filter(cursor_.enter(manifest_.entries[i].parent), manifest_.name_of(i));
    }
    return found;
  }

  /// The entry of a tracked path, if there is such a file.
  std::optional<uint32_t> reach(std::string_view path) {
    const size_t name_start = path.rfind('/') + 1;
    if (path.substr(0, name_start) != last_directory_path_) {
      last_directory_path_ = path.substr(0, name_start);
      last_directory_ = 0;
      for (const std::string& name : split(last_directory_path_, "/")) {
        if (last_directory_) last_directory_ = cover(*last_directory_, name);
      }
    }
    return last_directory_ ? cover(*last_directory_, path.substr(name_start)) : std::nullopt;
  }

  std::optional<uint32_t> cover(uint32_t directory, std::string_view name) {
    std::optional<uint32_t> index = manifest_.find(directory, name);
    if (!index || !manifest_.entries[*index].is_covered()) {
      const bool may_add = !manifest_.entries[directory].listed && marks_.size() < 2 * most_entries;
      os::Stat status{};
      if ((!index && !may_add) || !cursor_.examine(directory, std::string(name).c_str(), status))
        return std::nullopt;
      if (!index) index = manifest_.add(directory, name);
      marks_.resize(manifest_.entries.size());
      ManifestEntry entry = manifest_.entries[*index];
      entry.ignored = entry.forced = true;
      entry.observe(status, started_);
      manifest_.update(*index, entry);
    }
    marks_[*index].tracked = true;
    return index;
  }

  void match(uint32_t index, const workspace::IndexEntry& tracked) {
    // A manifest has no room for a longer hash, so such a file is copied as an untracked one is.
    if (tracked.object.size() != workspace::sha1_size) return;
    const ManifestEntry& entry = manifest_.entries[index];
    if (entry.content == ManifestEntry::Content::in_git && entry.object() == tracked.object) {
      marks_[index].in_git = true;
    } else if (entry.has_content() && !entry.unlike_git && entry.size == tracked.size &&
               static_cast<size_t>(entry.size) <= largest_kept_file &&
               (is_as_git_saw_it(entry, tracked) ||
                (entry.content != ManifestEntry::Content::copied && hashes_to(index, tracked.object)))) {
      candidates_.push_back(index);
      candidate_objects_ += tracked.object;
    }
  }

  /// A file that is no older than the index may have changed again in the tick in which git read it.
  bool is_as_git_saw_it(const ManifestEntry& entry, const workspace::IndexEntry& tracked) const {
    return !has_filters_ && tracked.stage == 0 && entry.changed_ns == tracked.changed_ns &&
           static_cast<uint32_t>(entry.inode) == tracked.inode && entry.changed_ns < index_written_ns_;
  }

  bool hashes_to(uint32_t index, std::string_view object) {
    os::throw_if_stopped();
    const ManifestEntry& entry = manifest_.entries[index];
    if (entry.size > largest_hashed_file) return false;
    const std::optional<ByteSource> file =
        ByteSource::open(cursor_.enter(entry.parent), manifest_.name_of(index));
    return file && entry.matches(file->status()) &&
           workspace::git_object_id(file->read_all()) == to_hex(object);
  }

  /// The object may be missing, or differ from the file by its line ends or a filter.
  void check_candidates(const Path& scratch) {
    if (candidates_.empty()) return;
    const auto object_of = [&](size_t i) {
      return std::string_view(candidate_objects_)
          .substr(i * sizeof(ManifestEntry::id), sizeof(ManifestEntry::id));
    };
    const std::vector<int64_t> sizes =
        workspace::GitObjects(checkout_, scratch).sizes(candidates_.size(), [&](size_t i) {
          return to_hex(object_of(i));
        });
    for (size_t i = 0; i < candidates_.size(); ++i) {
      ManifestEntry entry = manifest_.entries[candidates_[i]];
      entry.unlike_git = sizes[i] != entry.size;
      if (!entry.unlike_git) entry.set_object(object_of(i));
      marks_[candidates_[i]].in_git = !entry.unlike_git;
      manifest_.update(candidates_[i], entry);
    }
  }

  void drop_what_is_untracked(uint32_t index) {
    ManifestEntry entry = manifest_.entries[index];
    if (entry.ignored && !marks_[index].tracked) {
      entry.forced = false;
      entry.gone = !manifest_.entries[entry.parent].listed;
    }
    if (!entry.is_covered() || (entry.content == ManifestEntry::Content::in_git && !marks_[index].in_git))
      entry.content = ManifestEntry::Content::none;
    manifest_.update(index, entry);
  }

  TreeManifest& manifest_;
  Path checkout_;
  int64_t index_written_ns_;
  os::Time started_;
  DirectoryCursor cursor_;
  std::vector<Marks> marks_;
  bool has_filters_ = false;
  std::string last_directory_path_;
  std::optional<uint32_t> last_directory_ = 0;
  std::vector<uint32_t> candidates_;
  std::string candidate_objects_;
};

}  // namespace

void consult_git_index(TreeManifest& manifest, const Path& scratch, os::Time started) {
  // Outside git there is no index, and so nothing is tracked.
  const Path checkout = workspace::checkout_top(manifest.root).value_or(manifest.root);
  os::Stat index{};
  lstat((workspace::git_directory_of(checkout) / "index").c_str(), &index);
  const uint64_t digest =
      std::hash<std::string>()(concat(index.st_ino, ' ', index.st_size, ' ', nanoseconds_of(index.st_ctim))) |
      1;
  if (manifest.index_digest == digest) return;
  IndexMatcher(manifest, checkout, nanoseconds_of(index.st_mtim), started).run(scratch);
  manifest.drop_gone();
  manifest.index_digest = digest;
  manifest.modified = true;
}

}  // namespace zero::undo
