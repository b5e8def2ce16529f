#include "undo/exclusions.hpp"

#include <fcntl.h>
#include <unistd.h>
#include <algorithm>
#include "os/atomic_file.hpp"
#include "os/temp_places.hpp"
#include "undo/source.hpp"
#include "workspace/git_layout.hpp"
#include "workspace/resolve.hpp"
#include "workspace/secret_names.hpp"

namespace zero::undo {
namespace {

constexpr std::string_view cache_names =
    "__pycache__ .cache .ccache .gradle .mypy_cache .parcel-cache .pytest_cache .ruff_cache .terraform "
    ".turbo";
/// People give these names to directories of their own too, so they count only where git ignores the content.
constexpr std::string_view build_names =
    "_build .build .next .nuxt build cache coverage dist htmlcov obj target vendor venv";

bool has_file(const Path& directory, std::string_view name) {
  return access((directory / name).c_str(), F_OK) == 0;
}

}  // namespace

Exclusions::Exclusions(const TreeManifest& manifest, const Path& data)
    : manifest_(manifest), is_in_git_(workspace::checkout_top(manifest.root)) {
  const Path own = workspace::followed(data);
  closed_directories_ = {own, own / "undo", own / "sessions", "/dev", "/proc", "/run", "/sys"};
  std::string inherited =
      concat(own, cache_names, build_names, workspace::secret_names_digest(), is_in_git_ ? "git" : "");
  Path above = workspace::checkout_top(manifest.root).value_or(manifest.root);
  const auto inherit = [&](const Path& file) {
    const std::string text = workspace::read_ignore_file(AT_FDCWD, file);
    rules_.add(above, text);
    inherited += concat('\0', file, '\0', text);
  };
  inherit(workspace::common_directory_of(workspace::git_directory_of(above)) / "info/exclude");
  for (const std::string& name : split(manifest.root.native().substr(above.native().size()), "/")) {
    inherit(above / ignore_file_name);
    above /= name;
    // Whoever works in an ignored directory wants what is in it.
    if (rules_.ignores(above, true)) rules_.truncate(0);
  }
  digest_ = std::hash<std::string>()(inherited);
}

void Exclusions::follow(const DirectoryCursor& cursor) {
  const std::vector<DirectoryCursor::Level>& way = cursor.levels();
  while (levels_.size() > way.size() ||
         (!levels_.empty() && levels_.back().index != way[levels_.size() - 1].index)) {
    rules_.truncate(levels_.back().outer_rules);
    levels_.pop_back();
  }
  while (levels_.size() < way.size()) {
    const auto& [index, directory] = way[levels_.size()];
    Level level{index, manifest_.root, rules_.size()};
    if (index != 0) {
      const Level& parent = levels_.back();
      level.path = parent.path / manifest_.name_of(index);
      level.git_ignores = parent.git_ignores || rules_.ignores(level.path, true);
      level.is_generated = parent.is_generated || is_generated(level.path);
    }
    levels_.push_back(std::move(level));
    rules_.add(levels_.back().path, workspace::read_ignore_file(directory.get(), ignore_file_name));
  }
}

Exclusions::Verdict Exclusions::judge(const os::DirectoryEntry& entry) const {
  if (entry.name == ".git" || entry.type == os::EntryType::other ||
      entry.name.starts_with(os::AtomicFile::staged_prefix) ||
      entry.name.starts_with(os::run_directory_prefix))
    return {true, false};
  const Level& parent = levels_.back();
  const bool is_directory = entry.type == os::EntryType::directory;
  if (!is_directory && rules_.size() == 0) return {false, false};
  const Path path = parent.path / entry.name;
  const bool git_ignores = parent.git_ignores || rules_.ignores(path, is_directory);
  if (git_ignores && (parent.is_generated || (is_directory && is_generated(path)))) return {true, true};
  return {is_directory && (std::ranges::find(closed_directories_, path) != closed_directories_.end() ||
                           (!is_in_git_ && is_dependency_or_cache(path))),
          git_ignores};
}

bool Exclusions::is_dependency_or_cache(const Path& directory) const {
  return is_one_of(directory.filename().native(), cache_names) ||
         workspace::is_dependency_directory(manifest_.root,
                                            directory.lexically_relative(manifest_.root).native()) ||
         has_file(directory, "CACHEDIR.TAG") || has_file(directory, "pyvenv.cfg");
}

bool Exclusions::is_generated(const Path& directory) const {
  return is_one_of(directory.filename().native(), build_names) || is_dependency_or_cache(directory) ||
         has_file(directory, "CMakeCache.txt");
}

}  // namespace zero::undo
