#include "workspace/guarded.hpp"

#include <fcntl.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "os/file.hpp"
#include "workspace/git_config.hpp"
#include "workspace/resolve.hpp"

namespace zero::workspace {
namespace {

constexpr size_t max_entries = 1000;
constexpr int max_depth = 10;  // git's own limit for includes

std::filesystem::file_type type_of(const Path& path) {
  std::error_code absent;
  return std::filesystem::symlink_status(path, absent).type();
}

bool is_present(const Path& path) {
  std::error_code absent;
  return std::filesystem::exists(path, absent);
}

/// What we can't read or follow, git can't either.
std::string text_of(const Path& file) {
  try {
    return os::read_small_file(file, 16 * MiB).value_or("");
  } catch (const Error&) {
    return "";
  }
}

Path followed(const Path& path) {
  try {
    return resolve(path).path;
  } catch (const Error&) {
    return path.lexically_normal();
  }
}

std::vector<Path> entries_of(const Path& path, os::EntryType type) {
  std::vector<Path> paths;
  const os::Fd folder(open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (!folder) return paths;
  for (const os::FolderEntry& entry : os::list_folder(folder, max_entries)) {
    if (entry.type == type) paths.push_back(path / entry.name);
  }
  return paths;
}

/// Where a file such as commondir points, or `otherwise`.
Path pointed_to_by(const Path& file, std::string_view prefix, const Path& otherwise) {
  const std::string text = text_of(file);
  if (text.empty() || !text.starts_with(prefix)) return otherwise;
  return followed(file.parent_path() / trim(std::string_view(text).substr(prefix.size())));
}

Path git_folder_of(const Path& checkout) {
  return pointed_to_by(checkout / ".git", "gitdir:", followed(checkout / ".git"));
}

Path common_folder_of(const Path& git_folder) {
  return pointed_to_by(git_folder / "commondir", "", git_folder);
}

/// The checkout that a git folder says it serves; empty if it doesn't say.
Path checkout_of(const Path& git_folder) {
  const Path linked = pointed_to_by(git_folder / "gitdir", "", "");
  if (!linked.empty()) return linked.parent_path();
  for (const GitSetting& setting : parse_git_config(text_of(git_folder / "config"))) {
    if (setting.name == "core.worktree") return followed(git_folder / setting.value);
  }
  return git_folder.filename() == ".git" ? git_folder.parent_path() : Path();
}

/// A .git file came with the workspace, so it must not open just any folder to writing.
bool serves(const Path& git_folder, const Path& checkout) {
  const Path common = common_folder_of(git_folder);
  if (common != git_folder && git_folder.parent_path() != common / "worktrees") return false;
  const Path claimed = checkout_of(git_folder);
  return (claimed.empty() || claimed == checkout) && is_present(git_folder / "HEAD") &&
         is_present(common / "objects") && is_present(common / "refs");
}

Path enclosing_checkout(Path folder) {
  while (folder.has_relative_path() && !is_present(folder / ".git")) folder = folder.parent_path();
  return folder;
}

class Finder {
 public:
  Finder(std::set<Path>& found, const Path& home) : found_(found), home_(home) {}

  /// Each link on the way is guarded too, or it could be pointed elsewhere.
  void add(const Path& path, int depth = 0) {
    Path reached;
    for (const Path& name : path) {
      if (name.empty() || name == ".") continue;
      reached = name == ".." ? reached.parent_path() : reached / name;
      if (type_of(reached) != std::filesystem::file_type::symlink || depth == max_depth) continue;
      std::error_code gone;
      if (found_.insert(reached).second)
        add_links_in(reached, std::filesystem::read_symlink(reached, gone), depth);
      reached = followed(reached);
    }
    if (depth == 0) found_.insert(reached);
  }

  void add_checkout(const Path& checkout) {
    const std::filesystem::file_type type = type_of(checkout / ".git");
    if (type == std::filesystem::file_type::regular) add(checkout / ".git");
    add_git_folder(type == std::filesystem::file_type::regular ? git_folder_of(checkout) : checkout / ".git",
                   checkout, 0);
    if (!home_.empty()) {
      for (const char* name : {".gitconfig", ".config/git/config"}) add_config(home_ / name, checkout, 0);
    }
    add_config("/etc/gitconfig", checkout, 0);
  }

 private:
  void add_links_in(const Path& link, const Path& target, int depth) {
    add(link.parent_path() / target, depth + 1);
  }

  void add_git_folder(const Path& folder, const Path& checkout, int depth) {
    if (depth == max_depth || !seen_.insert(folder).second) return;
    add(folder / "commondir");
    add_hooks(folder / "hooks");
    for (const char* name : {"config", "config.worktree"}) add_config(folder / name, checkout, 0);
    add_git_folder(common_folder_of(folder), checkout, depth + 1);
    for (const char* name : {"modules", "worktrees"}) add_git_folders_in(folder / name, depth + 1);
  }

  /// A submodule's name may hold slashes, so its git folder may lie at any depth.
  void add_git_folders_in(const Path& parent, int depth) {
    if (depth == max_depth) return;
    for (const Path& folder : entries_of(parent, os::EntryType::folder)) {
      if (is_present(folder / "HEAD")) {
        add_git_folder(folder, checkout_of(folder), depth);
      } else {
        add_git_folders_in(folder, depth + 1);
      }
    }
  }

  void add_hooks(const Path& folder) {
    add(folder);
    for (const Path& link : entries_of(folder, os::EntryType::link)) add(link);
  }

  void add_config(const Path& file, const Path& checkout, int depth) {
    if (depth == max_depth || !seen_configs_.emplace(followed(file), checkout).second) return;
    add(file);
    for (const auto& [name, value] : parse_git_config(text_of(file))) {
      const bool is_include = name == "include.path" || name == "includeif.path";
      const Path base = is_include ? file.parent_path() : checkout;
      const Path named = value.starts_with("~/") ? home_ / value.substr(2) : base / value;
      if (value.empty() || !named.is_absolute()) continue;
      if (is_include) add_config(named, checkout, depth + 1);
      // Hooks at the top of a checkout can't be guarded as a folder: nothing could be written at all.
      if (name == "core.hookspath" && !is_within(checkout, followed(named))) add_hooks(named);
      if (name == "core.fsmonitor" && contains(value, "/")) add(named);
    }
  }

  std::set<Path>& found_;
  const Path& home_;
  std::set<Path> seen_;
  std::set<std::pair<Path, Path>> seen_configs_;
};

}  // namespace

bool Guarded::covers(const Path& path) const {
  const auto holds_it = [&](const Path& guarded) { return is_within(path, guarded); };
  return std::ranges::any_of(paths, holds_it) || std::ranges::any_of(nested_paths, holds_it);
}

Guarded find_guarded(const std::vector<Path>& writable_roots, const std::vector<Path>& checkouts,
                     const Path& home) {
  Guarded guarded;
  Finder finder(guarded.paths, home);
  for (const Path& root : writable_roots) {
    finder.add(root / ".zero");
    finder.add_checkout(root);  // even if it is none yet, since a command could make it one
    const Path checkout = enclosing_checkout(root);
    const Path git_folder = git_folder_of(checkout);
    if (!serves(git_folder, checkout)) continue;
    finder.add_checkout(checkout);
    guarded.checkouts.insert(checkout);
    guarded.git_folders.insert({git_folder, common_folder_of(git_folder)});
  }
  Finder nested_finder(guarded.nested_paths, home);
  for (const Path& checkout : checkouts) {
    nested_finder.add(checkout / ".zero");
    nested_finder.add_checkout(checkout);
  }
  std::erase_if(guarded.nested_paths, [&](const Path& path) { return guarded.paths.contains(path); });
  return guarded;
}

}  // namespace zero::workspace
