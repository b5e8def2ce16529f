#include "undo/comparison.hpp"

#include <algorithm>
#include <cerrno>
#include "base/encoding.hpp"
#include "os/signals.hpp"
#include "undo/anchored_path.hpp"
#include "undo/copies.hpp"
#include "undo/disk.hpp"
#include "undo/scan.hpp"
#include "workspace/git_objects.hpp"
#include "workspace/resolve.hpp"

namespace zero::undo {
namespace {

constexpr size_t largest_uncounted_copy = 256 * KiB;

/// A manifest that has been scanned again, with what it said before of each entry that may have changed.
class Rescan {
 public:
  Rescan(TreeManifest& manifest, const Path& data) : manifest_(manifest), known_(manifest.entries.size()) {
    const auto remember = [this](uint32_t index) {
      if (index < known_) earlier_.try_emplace(index, manifest_.entries[index]);
    };
    for (uint32_t i = 0; i < known_; ++i) {
      if (manifest.entries[i].racy) remember(i);
    }
    manifest.before_update = remember;
    scan(manifest, data, os::now());
    manifest.before_update = nullptr;
  }

  std::set<Path> suspects() const {
    std::set<Path> paths;
    for (const auto& [index, entry] : earlier_) {
      if (index > 0 && entry.is_covered()) paths.insert(manifest_.path_of(index));
    }
    for (auto i = static_cast<uint32_t>(known_); i < manifest_.entries.size(); ++i) {
      if (manifest_.entries[i].is_covered()) paths.insert(manifest_.path_of(i));
    }
    return paths;
  }

  /// For a path beneath the root. It is `gone` if there was no such name, and nothing if that is not known.
  std::optional<ManifestEntry> earlier_entry(const Path& path) const {
    uint32_t index = 0;
    for (const std::string& name : split(path.native().substr(manifest_.root.native().size()), "/")) {
      const ManifestEntry& parent = earlier_at(index);
      const std::optional<uint32_t> child = manifest_.find(index, name);
      if (!child || *child >= known_)
        return parent.listed || !parent.is_directory()
                   ? std::optional(ManifestEntry{.gone = true, .git_ignores = git_ignores(path)})
                   : std::nullopt;
      index = *child;
      if (!earlier_at(index).is_covered()) return std::nullopt;
    }
    return earlier_at(index);
  }

 private:
  bool git_ignores(const Path& path) const {
    std::optional<uint32_t> index = 0;
    for (const std::string& name : split(path.native().substr(manifest_.root.native().size()), "/")) {
      if (index) index = manifest_.find(*index, name);
    }
    return index && manifest_.entries[*index].git_ignores;
  }

  const ManifestEntry& earlier_at(uint32_t index) const {
    const auto found = earlier_.find(index);
    return found == earlier_.end() ? manifest_.entries[index] : found->second;
  }

  TreeManifest& manifest_;
  size_t known_;
  std::map<uint32_t, ManifestEntry> earlier_;
};

bool is_unchanged(const ManifestEntry& then, const AnchoredPath& place, const FileState& now,
                  const RootBaseline& baseline) {
  const FileState before = then.gone ? FileState() : then.state();
  if (before.kind != now.kind || before.mode != now.mode) return false;
  if (!now.has_content()) return true;
  if (before.size != now.size) return false;
  const std::optional<ByteSource> file =
      then.content == ManifestEntry::Content::none ? std::nullopt : place.source();
  if (!file) return before.same_as(now);
  if (!then.racy && then.matches(file->status())) return true;
  if (then.content == ManifestEntry::Content::in_git)
    return workspace::git_object_id(file->read(0, largest_kept_file)) == to_hex(then.object());
  const std::optional<ByteSource> copy = baseline.open_copy(then);
  return copy ? copy->same_as(*file) : before.same_as(now);
}

/// What lies in a directory that we may not enter can't be told, and is passed over.
void unless_denied(const std::function<void()>& examine) {
  os::throw_if_stopped();
  try {
    examine();
  } catch (const SystemError& error) {
    if (error.number() != EACCES) throw;
  }
}

}  // namespace

bool CopyAllowance::allows(size_t size) const {
  return size <= largest_uncounted_copy || used_ + size <= 2 * most_copied;
}

void CopyAllowance::count(const std::string& blob, size_t size) {
  if (size > largest_uncounted_copy && !blob.empty() && counted_.insert(blob).second) used_ += size;
}

std::string Comparison::keep(const auto& content) {
  std::string blob = allowance_.allows(content.size()) ? blobs_.put_if_room(content) : "";
  allowance_.count(blob, content.size());
  return blob;
}

void Comparison::add_root(RootBaseline baseline) {
  const Path& root = baseline.manifest.root;
  const Rescan rescan(baseline.manifest,
                      shared_directory_for(snapshot_directory_.parent_path()).parent_path());
  std::set<Path> paths = rescan.suspects();
  for (const Path& path : also_) {
    if (is_within(path, root)) paths.insert(path);
  }
  std::vector<Path> changed;
  std::vector<ManifestEntry> earlier;
  for (const Path& path : paths) {
    // One root may lie in another.
    const std::optional<ManifestEntry> then =
        changes_.contains(path) ? std::nullopt : rescan.earlier_entry(path);
    if (!then) continue;
    unless_denied([&] {
      const AnchoredPath place(path);
      const FileState now = place.state();
      if (!also_.contains(path) && is_unchanged(*then, place, now, baseline)) return;
      changes_[path] = {path, then->gone ? FileState() : then->state(), now, std::nullopt, then->git_ignores};
      changed.push_back(path);
      earlier.push_back(*then);
    });
  }
  attribute(changed);
  for (size_t i = 0; i < changed.size(); ++i) {
    if (Change& change = changes_[changed[i]]; change.before)
      keep_earlier_content(change, earlier[i], baseline);
  }
  keep_contents_from_git(root);
}

void Comparison::attribute(const std::vector<Path>& paths) {
  if (paths.empty()) return;
  const Attribution attribution(snapshot_directory_.parent_path(), window_);
  for (const Path& path : paths) {
    Change& change = changes_[path];
    change.by = attribution.author_of(change);
    if (change.by == Author::others && !also_.contains(path)) change.before = change.after = std::nullopt;
  }
}

void Comparison::keep_earlier_content(Change& change, const ManifestEntry& then,
                                      const RootBaseline& baseline) {
  if (then.content == ManifestEntry::Content::none && then.secret) secrets_.insert(change.path);
  if (then.content == ManifestEntry::Content::in_git) from_git_.emplace(to_hex(then.object()), change.path);
  if (then.content != ManifestEntry::Content::copied) return;
  if (const std::optional<ByteSource> copy = baseline.open_copy(then)) change.before->blob = keep(*copy);
}

void Comparison::keep_contents_from_git(const Path& root) {
  if (from_git_.empty()) return;
  Strings objects;
  for (const auto& [object, path] : from_git_) {
    if (objects.empty() || objects.back() != object) objects.push_back(object);
  }
  workspace::GitObjects(workspace::checkout_top(root).value_or(root), snapshot_directory_)
      .read(objects, [&](std::string_view content) {
        const auto [first, end] = from_git_.equal_range(workspace::git_object_id(content));
        const std::string blob = first == end ? "" : keep(content);
        for (auto wanted = first; wanted != end; ++wanted) changes_[wanted->second].before->blob = blob;
      });
  from_git_.clear();
}

void Comparison::keep_present_content(Change& change, workspace::Workspace* workspace) {
  const AnchoredPath place(change.path);
  const std::optional<ByteSource> file = place.source();
  // If a file tool has written it, its content is in a checkpoint already.
  if (!file || (!also_.contains(change.path) &&
                (!workspace || secrets_.contains(change.path) ||
                 workspace->secrets().must_not_be_copied(change.path, file->status()))))
    return;
  change.after->blob = keep(*file);
  // A write since the change was attributed would otherwise pass for a part of it.
  if (change.by != Author::others && !place.state().is_same_version(*change.after))
    change.by = Author::unknown;
}

std::vector<Change> Comparison::finish(workspace::Workspace* workspace) && {
  std::vector<Path> uncovered;
  for (const Path& path : also_) {
    if (changes_.contains(path)) continue;
    unless_denied([&] {
      changes_.emplace(path, Change{path, std::nullopt, AnchoredPath(path).state()});
      uncovered.push_back(path);
    });
  }
  attribute(uncovered);
  std::vector<Change> changes;
  changes.reserve(changes_.size());
  for (auto& [path, change] : changes_) changes.push_back(std::move(change));
  // Smallest first, so that a bound leaves out a few large files, and not many small ones.
  std::ranges::stable_sort(changes, {},
                           [](const Change& change) { return change.after ? change.after->size : 0; });
  int64_t copied = 0;
  for (Change& change : changes) {
    if (!change.after || !change.after->has_content() || copied + change.after->size > most_copied) continue;
    unless_denied([&] { keep_present_content(change, workspace); });
    if (change.after->is_kept()) copied += change.after->size;
  }
  std::ranges::sort(changes, {}, &Change::path);
  return changes;
}

}  // namespace zero::undo
