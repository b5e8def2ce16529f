#pragma once

#include <optional>
#include <vector>
#include "base/json.hpp"
#include "base/text.hpp"
#include "os/clock.hpp"
#include "os/file.hpp"

namespace zero::undo {

constexpr size_t largest_kept_file = 64 * MiB;
constexpr std::string_view reasons_not_kept = "a secret, too large, or no room on the disk";
/// The kernel stamps files with the time of its last tick.
constexpr Duration file_clock_lag = 50ms;

/// Who changed a file, as one session sees it.
enum class Author {
  run,
  rewind,
  others,     ///< the user or another run
  meanwhile,  ///< one of those changed it last, and a command of the run may have done so before
  unknown,    ///< the run is as likely as someone else
};

/// What is at a path.
struct FileState {
  enum class Kind { absent, file, link, directory };

  FileState() = default;
  explicit FileState(const os::Stat& status);

  Kind kind = Kind::absent;
  mode_t mode = 0;
  uid_t owner = -1;  ///< -1 if unknown, as chown(2) takes it
  gid_t group = -1;
  int64_t size = 0;
  std::string blob;  ///< the hash of a file's bytes or a link's target; empty if they were not kept
  os::Time
      changed_at;  ///< the inode's change time, which no command can set; for an absence, its directory's

  bool exists() const { return kind != Kind::absent; }
  bool is_directory() const { return kind == Kind::directory; }
  bool has_content() const { return kind == Kind::file || kind == Kind::link; }
  bool is_kept() const { return !has_content() || !blob.empty(); }
  bool same_as(const FileState& other) const;
  /// Whether nothing has touched it between two looks, by its status alone.
  bool is_same_version(const FileState& other) const {
    return kind == other.kind && changed_at == other.changed_at && size == other.size;
  }
};

/// An element of `files` in a checkpoint, a run's changes or a rewind.
struct Change {
  Path path;
  std::optional<FileState> before;
  std::optional<FileState> after;
  /// Who brought about the state that was found: `after` a command, or `before` a file tool's write.
  std::optional<Author> by;
  bool is_ignored = false;  ///< by git's rules
};

/// Paths beneath `base` are written relative to it.
Json files_json(const std::vector<Change>& changes, const Path& base);
std::vector<Change> changes_in(const Json& payload, const Path& base);
std::string shown(const Path& path, const Path& base);

/// JSON can't hold a name that is not UTF-8, so such a one is stored as "//" and its bytes in hexadecimal.
std::string storable(const std::string& path);
std::string from_storable(std::string_view text);

}  // namespace zero::undo
