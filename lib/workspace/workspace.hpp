#pragma once

#include <array>
#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "config/directories.hpp"
#include "os/file.hpp"
#include "workspace/bounds.hpp"
#include "workspace/guarded.hpp"
#include "workspace/path_set.hpp"
#include "workspace/secrets.hpp"

namespace zero::workspace {

inline constexpr std::array journal_directories{"/run/log/journal", "/var/log/journal"};

enum class Access { read, write };

/// A directory beneath which paths may be opened.
struct Root {
  Path path;
  os::Fd fd;
  Access access;
  bool is_temporary = false;  ///< it ends with the run, so there is nothing in it to undo
};

/// A path that has passed the boundary's checks.
struct Location {
  Path path;          ///< canonical
  std::string shown;  ///< relative if it is in the workspace's own directory
  const Root* root;
  Path candidate_name;     ///< set if one of the names that led here may be a secret's
  bool is_closed = false;  ///< only for an entry of a listing, since locate() refuses such a path
};

struct OpenFile {
  os::Fd fd;
  os::Stat status;
  bool is_stand_in = false;  ///< it holds secrets, and `fd` reads as it does with their values replaced
};

/// Stands in for the file that has this status.
OpenFile file_in_memory(std::string_view content, os::Stat status);

/// A regular file as it is, secrets and all; nothing if there is no such name. Any thread may call this, but
/// what it learns must not show unless Secrets::stand_in_of() has nothing for the file.
std::optional<OpenFile> open_unjudged(const os::Fd& parent, const Location& file);

/// Where a path that commands use lies for everyone else, if their view of it is a private one.
struct PrivateView {
  Path root;
  Path path;
  Access access;
};

/// The boundary of the file tools. A path is resolved and judged, then opened from its root's descriptor
/// without following any link, so a swap after the check fails the open. The open file is judged again.
/// What policy forbids throws a Refusal.
class Workspace {
 public:
  /// `masker`, if any, is kept up to date with the secrets on disk.
  Workspace(const Bounds& bounds, const config::Directories& directories, mask::Masker* masker = nullptr);

  const Path& directory() const { return roots_.front().path; }
  /// Those that the user named.
  const std::deque<Root>& roots() const { return roots_; }
  const config::Directories& user_directories() const { return user_directories_; }
  Secrets& secrets() { return secrets_; }
  /// What neither a file tool nor a command may write, as of now. The nested repositories whose git
  /// directories are in `left_out` don't count.
  Guarded guarded(const std::set<Path>& left_out = {});
  /// What --protect names. It is part of what is guarded.
  const PathSet& protected_paths() const { return protected_; }
  /// Adds a file that will be run outside the sandbox. Call it before any tool runs.
  void guard(const Path& program) { programs_.push_back(program); }

  /// Opens the run's own temp directory, which is canonical.
  void open_temporary(const Path& directory, Access access);
  /// Lets tools and commands read a canonical directory of spooled input, though it lies in zero's state.
  void open_input(const Path& directory);
  const std::set<Path>& input_directories() const { return input_directories_; }
  /// For a run that has a shell: the file tools may read all that the shell may. `redirect` is asked about
  /// each path outside the user's roots.
  void share_view(std::function<std::optional<PrivateView>(const Path&, Access)> redirect, bool sees_host);

  Location locate(std::string_view path, Access access);
  /// An entry of a directory that was located already. It is not followed if it is a link, and never refused.
  Location child(const Location& directory, const os::DirectoryEntry& entry);

  /// A regular file, for reading; nothing if there is no such name.
  std::optional<OpenFile> open_if_exists(const Location& file);
  std::optional<OpenFile> open_if_exists(const os::Fd& parent, const Location& file);
  OpenFile open(const Location& file);
  os::Fd open_directory(const Location& directory) const;
  /// The directory that holds `file`, made if it is missing.
  os::Fd make_parent(const Location& file) const;
  os::Stat status(const Location& file) const;
  void remove(const Location& file) const;
  /// Relative if it is in the workspace's own directory.
  std::string shown(const Path& path) const;

 private:
  const Root* root_of(const Path& path, Access access) const;
  bool is_candidate(const Path& path) const;
  bool is_closed(const Location& location);
  void follow_view(Location& location, Access access);
  void refuse_write(const Location& location, const std::vector<Path>& aliases);

  // These are deques, since locations point into them.
  std::deque<Root> roots_;
  std::deque<Root> implied_roots_;  ///< the temp directory, and what the shell's view adds
  std::set<Path> input_directories_;
  config::Directories user_directories_;
  Secrets secrets_;
  PathSet protected_;
  std::vector<Path> programs_;
  std::function<std::optional<PrivateView>(const Path&, Access)> redirect_;
  bool sees_host_ = true;
};

}  // namespace zero::workspace
