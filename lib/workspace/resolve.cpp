#include "workspace/resolve.hpp"

#include <glob.h>

#include <cerrno>
#include <deque>

#include "base/error.hpp"
#include "base/text.hpp"

namespace zero::workspace {

Resolved resolve(const Path& path) {
  constexpr size_t max_links = 40;
  Resolved resolved{.path = "/"};
  std::deque<std::string> pending;
  const auto push_names = [&](const Path& more) {
    const Strings names = split(more.native(), "/");
    pending.insert(pending.begin(), names.begin(), names.end());
  };
  for (push_names(path); !pending.empty();) {
    const std::string name = std::move(pending.front());
    pending.pop_front();
    if (name == ".") continue;
    resolved.path = name == ".." ? resolved.path.parent_path() : resolved.path / name;
    std::error_code not_a_link;
    const Path target = std::filesystem::read_symlink(resolved.path, not_a_link);
    if (not_a_link) continue;

    if (resolved.aliases.size() == max_links) throw SystemError(concat("cannot follow ", path), ELOOP);
    Path& alias = resolved.aliases.emplace_back(resolved.path);
    for (const std::string& rest : pending) alias /= rest;
    resolved.path = target.is_absolute() ? Path("/") : resolved.path.parent_path();
    push_names(target);
  }
  return resolved;
}

Path existing_directory(const Path& given) {
  std::error_code error;
  Path directory = std::filesystem::canonical(given, error);
  if (!error && !std::filesystem::is_directory(directory, error))
    error = std::make_error_code(std::errc::not_a_directory);
  if (error) throw Error(Exit::usage, concat("cannot use the directory ", given, ": ", error.message()));
  return directory;
}

std::vector<Path> expand_wildcards(const std::string& pattern) {
  glob_t found{};
  std::vector<Path> paths;
  if (glob(pattern.c_str(), GLOB_BRACE | GLOB_NOSORT, nullptr, &found) == 0)
    paths.assign(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  globfree(&found);
  return paths;
}

std::optional<Path> checkout_top(const Path& directory) {
  if (std::error_code absent; std::filesystem::exists(directory / ".git", absent)) return directory;
  return directory.has_relative_path() ? checkout_top(directory.parent_path()) : std::nullopt;
}

}  // namespace zero::workspace
