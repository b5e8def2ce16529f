#include "undo/scan.hpp"

#include <fcntl.h>
#include <unistd.h>
#include <cerrno>
#include <climits>
#include <cstring>
#include "base/error.hpp"
#include "os/parallel.hpp"
#include "os/signals.hpp"
#include "undo/exclusions.hpp"

namespace zero::undo {
namespace {

/// Past this many changed files, asking git's index for them is cheaper than copying them.
constexpr size_t most_changed_without_index = 32;

class TreeScanner {
 public:
  TreeScanner(TreeManifest& manifest, const Path& data, os::Time started)
      : manifest_(manifest),
        started_(started),
        cursor_(manifest),
        exclusions_(manifest, data),
        marks_(manifest.entries.size()) {}

  bool run() {
    mark_stale_entries();
    if (std::exchange(manifest_.rules_digest, exclusions_.digest()) != exclusions_.digest())
      manifest_.modified = marks_[0].has_new_rules = true;
    for (uint32_t i = 0; i < marks_.size(); ++i) {
      if (marks_[i].stale && is_ignore_file(i)) marks_[manifest_.entries[i].parent].has_new_rules = true;
    }
    // Parents come before their children, and a listing adds its names at the end.
    for (uint32_t i = 0; i < manifest_.entries.size(); ++i) visit(i);
    if (changed_files_ > most_changed_without_index) manifest_.index_digest = 0;
    return complete_;
  }

 private:
  struct Marks {
    bool stale = false;
    bool has_new_rules = false;
    bool listed_now = false;
    bool in_listing = false;
  };

  bool is_ignore_file(uint32_t index) const { return manifest_.name_of(index) == ignore_file_name; }
  /// An ignore file has its effect even if it ignores itself.
  bool is_watched(uint32_t index) const {
    return manifest_.entries[index].is_covered() || is_ignore_file(index);
  }

  /// This may go through a link that has taken a directory's place. That does no harm, since it only picks
  /// the entries that visit() examines, and that directory is among them.
  void mark_stale_entries() {
    const int root = cursor_.enter(0);
    os::parallel_for(marks_.size(), [&](size_t i) {
      const auto index = static_cast<uint32_t>(i);
      marks_[i].stale = is_watched(index) && (manifest_.entries[i].racy || !is_as_recorded(root, index));
    });
  }

  bool is_as_recorded(int root, uint32_t index) const {
    std::array<char, PATH_MAX> buffer;
    char* path = buffer.end();
    uint32_t step = index;
    do {
      const std::string_view name = manifest_.name_of(step);
      if (path - buffer.begin() <= std::ssize(name)) return false;
      *--path = step == index ? '\0' : '/';
      std::memcpy(path -= name.size(), name.data(), name.size());
    } while ((step = manifest_.entries[step].parent) != 0);
    os::Stat status;
    return fstatat(root, path, &status, AT_SYMLINK_NOFOLLOW) == 0 && manifest_.entries[index].matches(status);
  }

  void visit(uint32_t index) {
    ManifestEntry entry = manifest_.entries[index];
    if (index > 0) follow_parent(index, entry);
    if (!entry.gone && marks_[index].stale) examine(index, entry);
    if (entry.gone || entry.ignored || !entry.is_directory()) {
      entry.listed = false;
    } else if (marks_[index].stale || marks_[index].has_new_rules || !entry.listed) {
      entry.listed = list(index);
    }
    update(index, entry);
  }

  void follow_parent(uint32_t index, ManifestEntry& entry) {
    const ManifestEntry& parent = manifest_.entries[entry.parent];
    entry.gone = parent.gone || !parent.is_directory() || !parent.is_covered() ||
                 (marks_[entry.parent].listed_now && !marks_[index].in_listing);
    if (!parent.listed && !entry.ignored) entry.ignored = entry.forced = true;
    marks_[index].has_new_rules |= marks_[entry.parent].has_new_rules;
  }

  void examine(uint32_t index, ManifestEntry& entry) {
    os::Stat status{};
    if (!cursor_.examine(entry.parent, manifest_.name_of(index), status)) {
      entry.gone = errno == ENOENT || errno == ENOTDIR;
      entry.ignored = index > 0;
      entry.forced = false;
      return;
    }
    const bool was_racy = entry.racy;
    changed_files_ += !entry.matches(status) && !S_ISDIR(status.st_mode);
    entry.observe(status, started_);
    // A copy stays in doubt until it has been compared with its file, and git must vouch for its object anew.
    if (was_racy && entry.content == ManifestEntry::Content::copied) entry.racy = true;
    if (was_racy && entry.content == ManifestEntry::Content::in_git) {
      entry.content = ManifestEntry::Content::none;
      manifest_.index_digest = 0;
    }
  }

  std::optional<std::vector<os::DirectoryEntry>> names_in(uint32_t directory) {
    const int fd = cursor_.enter(directory);
    if (fd < 0 || faccessat(fd, ".", R_OK | X_OK, 0) != 0) return std::nullopt;
    try {
      exclusions_.follow(cursor_);
      return os::list_directory(cursor_.levels().back().directory, most_entries + 1);
    } catch (const SystemError&) {
      return std::nullopt;
    }
  }

  bool list(uint32_t directory) {
    os::throw_if_stopped();
    const std::optional<std::vector<os::DirectoryEntry>> names =
        complete_ ? names_in(directory) : std::nullopt;
    if (!names) return false;
    for (const os::DirectoryEntry& name : *names) {
      const auto [ignored, git_ignores] = exclusions_.judge(name);
      std::optional<uint32_t> index =
          directory < known_ ? manifest_.find(directory, name.name) : std::nullopt;
      if (index) {
        set_ignored(*index, ignored, git_ignores);
      } else if (manifest_.entries.size() < most_entries) {
        index = manifest_.add(directory, name.name, {.ignored = ignored, .git_ignores = git_ignores});
        marks_.push_back({.stale = is_watched(*index)});
        if (ignored) manifest_.index_digest = 0;
        if (name.name == ignore_file_name) marks_[directory].has_new_rules = true;
      } else {
        return complete_ = false;
      }
      marks_[*index].in_listing = true;
    }
    return marks_[directory].listed_now = true;
  }

  void set_ignored(uint32_t index, bool ignored, bool git_ignores) {
    ManifestEntry entry = manifest_.entries[index];
    marks_[index].stale |= !ignored && !entry.is_covered();
    entry.forced = ignored && entry.is_covered();
    entry.ignored = ignored;
    entry.git_ignores = git_ignores;
    update(index, entry);
  }

  /// Only git's index can tell whether something that is ignored must be covered.
  void update(uint32_t index, const ManifestEntry& entry) {
    if (entry.ignored && entry != manifest_.entries[index]) manifest_.index_digest = 0;
    manifest_.update(index, entry);
  }

  TreeManifest& manifest_;
  os::Time started_;
  DirectoryCursor cursor_;
  Exclusions exclusions_;
  std::vector<Marks> marks_;
  size_t known_ = marks_.size();  ///< the entries from here on are new
  size_t changed_files_ = 0;
  bool complete_ = true;
};

}  // namespace

bool scan(TreeManifest& manifest, const Path& data, os::Time started) {
  return TreeScanner(manifest, data, started).run();
}

}  // namespace zero::undo
