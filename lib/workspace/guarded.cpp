#include "workspace/guarded.hpp"

#include <fcntl.h>

#include <algorithm>

#include "base/text.hpp"
#include "os/file.hpp"
#include "workspace/git_layout.hpp"

namespace zero::workspace {
namespace {

constexpr size_t max_entries = 1000;
constexpr int max_depth = 10;  // git's own limit for includes

std::filesystem::file_type type_of(const Path& path) {
  std::error_code absent;
  return std::filesystem::symlink_status(path, absent).type();
}

std::vector<Path> entries_of(const Path& path, os::EntryType type) {
  std::vector<Path> paths;
  const os::Fd directory(open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (!directory) return paths;
  for (const os::DirectoryEntry& entry : os::list_directory(directory, max_entries)) {
    if (entry.type == type) paths.push_back(path / entry.name);
  }
  return paths;
}

class Finder {
 public:
  Finder(Guarded& guarded, std::set<Path>& found, const Path& home)
      : guarded_(guarded), found_(found), home_(home) {}

  void add(const Path& path) { found_.insert(add_links_on(path, 0)); }

  void add_project(const Path& directory) {
    add(directory / ".zero");
    add(directory / ".mcp.json");
    guarded_.server_lists.insert(directory / ".mcp.json");
  }

  void add_checkout(const Path& checkout) {
    const std::filesystem::file_type type = type_of(checkout / ".git");
    const bool names_its_directory = type == std::filesystem::file_type::regular;
    if (names_its_directory) add(checkout / ".git");
    // A repository that a command makes is checked as a whole afterwards.
    if (type != std::filesystem::file_type::not_found)
      add_git_directory(names_its_directory ? git_directory_of(checkout) : checkout / ".git", checkout, 0);
    for (const Path& config : shared_git_configs(home_)) add_config(config, checkout, 0);
  }

  void add_repository(const Path& directory) { add_git_directory(directory, checkout_of(directory), 0); }

  /// Any directory with a HEAD can pass for a bare repository, and git tries that once .git is spoilt.
  void add_bare(const Path& directory) {
    serves(directory, "") ? add_git_directory(directory, "", 0) : add(directory / "HEAD");
  }

 private:
  /// Guards each link on the way, which could else be pointed elsewhere. Returns where the path leads.
  Path add_links_on(const Path& path, int depth) {
    Path reached;
    for (const Path& name : path) {
      if (name.empty() || name == ".") continue;
      reached = name == ".." ? reached.parent_path() : reached / name;
      std::error_code not_a_link;
      const Path target = std::filesystem::read_symlink(reached, not_a_link);
      if (not_a_link) continue;
      const bool is_new = found_.insert(reached).second && depth < max_depth;
      reached = is_new ? add_links_on(reached.parent_path() / target, depth + 1) : followed(reached);
    }
    return reached;
  }

  void add_git_directory(const Path& directory, const Path& checkout, int depth) {
    if (depth == max_depth || !seen_.insert(directory).second) return;
    add(directory / "commondir");
    add_hooks(directory / "hooks");
    guarded_.repositories.insert(followed(directory));
    for (const char* name : {"config", "config.worktree"}) {
      add_config(directory / name, checkout, 0);
      guarded_.git_configs.insert(followed(directory) / name);
    }
    add_git_directory(common_directory_of(directory), checkout, depth + 1);
    for (const char* name : {"modules", "worktrees"}) add_git_directories_in(directory / name, depth + 1);
  }

  /// A submodule's name may hold slashes, so its git directory may lie at any depth.
  void add_git_directories_in(const Path& parent, int depth) {
    if (depth == max_depth) return;
    for (const Path& directory : entries_of(parent, os::EntryType::directory)) {
      if (type_of(directory / "HEAD") != std::filesystem::file_type::not_found) {
        add_git_directory(directory, checkout_of(directory), depth);
      } else {
        add_git_directories_in(directory, depth + 1);
      }
    }
  }

  void add_hooks(const Path& directory) {
    add(directory);
    for (const Path& link : entries_of(directory, os::EntryType::link)) add(link);
  }

  void add_config(const Path& file, const Path& checkout, int depth) {
    if (depth == max_depth || !seen_configs_.emplace(followed(file), checkout).second) return;
    add(file);
    for (const GitSetting& setting : settings_in(file)) {
      const auto& [name, value, subsection] = setting;
      const bool is_include = name == "include.path" || name == "includeif.path";
      const Path named = path_in_setting(setting, is_include ? file.parent_path() : checkout, home_);
      if (named.empty()) continue;
      if (is_include) add_config(named, checkout, depth + 1);
      // Hooks at the top of a checkout can't be guarded as a directory: nothing could be written at all.
      if (name == "core.hookspath" && !is_within(checkout, followed(named))) add_hooks(named);
      if (name == "core.fsmonitor" && contains(value, "/")) add(named);
    }
  }

  Guarded& guarded_;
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

bool is_git_directory(const Path& directory) {
  const auto exists = [](const Path& path) { return type_of(path) != std::filesystem::file_type::not_found; };
  if (!exists(directory / "HEAD")) return false;
  const Path common = common_directory_of(directory);
  return exists(common / "objects") && exists(common / "refs");
}

Guarded find_guarded(const std::vector<Path>& writable_roots, const std::vector<Path>& checkouts,
                     const std::vector<Path>& programs, const Path& home) {
  Guarded guarded;
  Finder finder(guarded, guarded.paths, home);
  for (const Path& program : programs) finder.add(program);
  for (const Path& root : writable_roots) {
    finder.add_project(root);
    // A key in authorized_keys holds no secret, and opens the account all the same.
    if (!home.empty() && is_within(home, root)) finder.add(home / ".ssh");
    finder.add_bare(root);
    finder.add_checkout(root);  // even if it is none yet, since a command could make it one
    const Path checkout = enclosing_checkout(root);
    const Path git_directory = git_directory_of(checkout);
    if (!serves(git_directory, checkout)) continue;
    finder.add_checkout(checkout);
    guarded.checkouts.insert(checkout);
    guarded.git_directories.insert({git_directory, common_directory_of(git_directory)});
  }
  Finder nested_finder(guarded, guarded.nested_paths, home);
  for (const Path& checkout : checkouts) {
    if (type_of(checkout / ".git") == std::filesystem::file_type::not_found) {
      if (!guarded.repositories.contains(checkout)) nested_finder.add_repository(checkout);
    } else {
      nested_finder.add_project(checkout);
      nested_finder.add_checkout(checkout);
    }
  }
  std::erase_if(guarded.nested_paths, [&](const Path& path) { return guarded.paths.contains(path); });
  return guarded;
}

}  // namespace zero::workspace
