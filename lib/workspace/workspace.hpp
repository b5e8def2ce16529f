#pragma once

#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "config/folders.hpp"
#include "os/file.hpp"
#include "workspace/guarded.hpp"
#include "workspace/secret_names.hpp"
#include "workspace/secrets.hpp"

namespace zero::workspace {

enum class Access { read, write };

/// What the user opened to a run. Relative paths are taken from `folder`.
struct Bounds {
  Path folder;
  std::vector<Path> writable;
  std::vector<Path> readable;
  std::vector<Path> allowed_secrets;
  std::vector<Path> credentials;  ///< secret whatever their names; relative ones start in the current folder
};

/// A folder beneath which paths may be opened.
struct Root {
  Path path;
  os::Fd fd;
  Access access;
};

/// A path that has passed the boundary's checks.
struct Location {
  Path path;          ///< canonical
  std::string shown;  ///< relative if it is in the workspace's own folder
  const Root* root;
  Secrecy secrecy;  ///< by the strictest of the names that led here
};

struct OpenFile {
  os::Fd fd;
  os::Stat status;
};

/// The boundary of the file tools. A path is resolved and judged, then opened from its root's descriptor
/// without following any link, so a swap after the check fails the open. The open file is judged again.
/// What policy forbids throws a Refusal.
class Workspace {
 public:
  Workspace(const Bounds& bounds, const config::Folders& folders);

  const Path& folder() const { return roots_.front().path; }
  const std::deque<Root>& roots() const { return roots_; }
  Secrets& secrets() { return secrets_; }
  /// What neither a file tool nor a command may write. Worked out on first use.
  const Guarded& guarded();
  /// Adds a file that will be run outside the sandbox. Call it before any tool runs.
  void guard(const Path& program) { programs_.push_back(program); }
  /// Opens a canonical folder of our own, such as the one for spilled output, to reading.
  void allow_reading(const Path& folder);

  Location locate(std::string_view path, Access access);
  /// An entry of a folder that was located already. It is not followed if it is a link, and never refused:
  /// its `secrecy` tells.
  Location child(const Location& folder, const os::FolderEntry& entry);

  /// A regular file, for reading; nothing if there is no such name.
  std::optional<OpenFile> open_if_exists(const Location& file);
  std::optional<OpenFile> open_if_exists(const os::Fd& parent, const Location& file);
  OpenFile open(const Location& file);
  os::Fd open_folder(const Location& folder) const;
  /// The folder that holds `file`, made if it is missing.
  os::Fd make_parent(const Location& file) const;
  os::Stat status(const Location& file) const;
  void remove(const Location& file) const;

 private:
  const Root* root_of(const Path& path, Access access) const;
  Secrecy secrecy_by_name(const Path& path, bool is_folder) const;
  std::string shown(const Path& path) const;
  void refuse_if_guarded(const Location& location, const std::vector<Path>& aliases);

  std::deque<Root> roots_;  ///< a deque, since locations point into it
  Secrets secrets_;
  std::vector<Path> programs_;
  std::optional<Guarded> guarded_;
};

}  // namespace zero::workspace
