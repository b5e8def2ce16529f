#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <vector>

#include "config/directories.hpp"
#include "os/file.hpp"
#include "workspace/bounds.hpp"

namespace zero::mask {
class Masker;
}

namespace zero::workspace {

struct SecretPaths;

/// What the agent may not see as it is. All paths are canonical.
struct HiddenPaths {
  /// The files that hold secrets, each with the text that it reads as.
  std::map<Path, std::string> stand_ins;
  /// Those of them that git tracks, in a version that lacks the secrets.
  std::set<Path> tracked;
  /// What can't be read at all: zero's own directories, the host's secrets, and what can't be searched.
  std::set<Path> closed;
  /// What --allow-secret opens inside those.
  std::set<Path> opened;

  bool operator==(const HiddenPaths&) const = default;
  /// The closed path that `path` is or lies in, or null.
  const Path* closed_around(const Path& path) const;
};

/// The one owner of what is secret on disk. A name makes a file a candidate, and its content decides. Each
/// question searches first if that is due, and the masker asks by itself, so no caller has to start a search.
class Secrets {
 public:
  /// `roots` are canonical, and the first `writable_roots` of them may be written. `masker` may be null. It
  /// is taught every value that is found, and must outlive this object.
  Secrets(const Bounds& bounds, std::vector<Path> roots, size_t writable_roots,
          const config::Directories& directories, mask::Masker* masker);
  Secrets(const Secrets&) = delete;
  Secrets& operator=(const Secrets&) = delete;
  ~Secrets();

  /// Says that the masker has been taught the values lately, so that it need not ask before expire().
  void assume_taught() { is_taught_ = true; }
  /// Says that others may have changed files, as they can while we wait for the model or the user.
  void expire();
  /// Has the next search cover a file or directory that a tool is about to read, wherever it lies.
  void include(const Path& path, bool recursively);
  /// Searches right after a command that could write. The agent knows the keys that it has made itself, and
  /// its tests need them, so those are masked but not hidden.
  void adopt_changes();
  /// Searches as thoroughly, when what is new may as well be the user's.
  void search_again();
  /// As adopt_changes(), for a file that a file tool has written.
  void adopt(const Path& file);

  const HiddenPaths& hidden();
  const SecretPaths& found();
  /// What an open file reads as, if not as itself. `name` is set if a name that led to it made it a
  /// candidate.
  std::optional<std::string> stand_in_of(const Path& path, const os::Stat& status, const Path& name);
  /// Whether it holds a secret of the user's, even one that --allow-secret lets through.
  bool must_not_be_copied(const Path& path, const os::Stat& status);
  /// Whether --allow-secret covers it.
  bool is_allowed(const Path& path) const;
  /// What --allow-secret names, with its globs expanded.
  std::vector<Path> allowed_paths() const;
  /// The same for sandbox.secretPaths.
  std::vector<Path> listed_paths() const;

  /// Canonical; empty if unknown.
  const Path& home() const { return home_; }
  /// zero's config and state directories, canonical, whether or not they exist yet.
  const std::vector<Path>& own_directories() const { return own_directories_; }

 private:
  class Inventory;

  Path home_;
  std::vector<Path> own_directories_;
  std::unique_ptr<Inventory> inventory_;
  mask::Masker* masker_;
  bool is_taught_ = false;
};

}  // namespace zero::workspace
