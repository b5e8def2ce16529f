#include "workspace/path_set.hpp"

#include <unistd.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "os/file.hpp"
#include "workspace/git_layout.hpp"
#include "workspace/resolve.hpp"
#include "workspace/secret_names.hpp"

namespace zero::workspace {

PathSet::PathSet(const std::vector<Path>& entries, const Path& workspace, const Path& home) {
  for (const Path& entry : entries) {
    std::string_view text = entry.native();
    const bool from_home = cut(text, '/').first == "~";
    if (from_home && home.empty())
      throw Error(Exit::usage, concat("cannot use ", entry, ", since HOME is not set"));
    if (text.empty()) throw Error(Exit::usage, "a path or glob cannot be empty");
    if (from_home) text = cut(text, '/').second;
    if (text.ends_with("/**")) text.remove_suffix(3);
    const Path& start = from_home ? home : workspace;
    key_ += concat(start / text, '\0');
    // A name may hold a bracket, so each entry also counts as it stands.
    paths_.insert(followed(start / text));
    if (text.find_first_of("*?[{") == npos) continue;
    const bool at_any_depth = !from_home && !zero::contains(entry.native(), "/");
    for (const std::string& one : expand_braces(text)) add_glob(at_any_depth ? "**/" + one : one, start);
  }
}

void PathSet::add_glob(std::string_view text, const Path& start) {
  const size_t rest = text.rfind('/', text.find_first_of("*?[")) + 1;
  const std::string pattern = concat("/", text.substr(rest));
  globs_.push_back({followed(start / text.substr(0, rest)), pattern, PathPattern(pattern)});
}

bool PathSet::contains(const Path& path) const {
  const auto matches = [&](const Glob& glob) {
    if (!is_within(path, glob.base)) return false;
    for (std::string_view inner = std::string_view(path.native()).substr(glob.base.native().size());
         !inner.empty(); inner = inner.substr(0, zero::contains(inner, "/") ? inner.rfind('/') : 0)) {
      if (glob.pattern.matches(inner)) return true;
    }
    return false;
  };
  return std::ranges::any_of(paths_, [&](const Path& listed) { return is_within(path, listed); }) ||
         std::ranges::any_of(globs_, matches);
}

std::vector<Path> PathSet::expanded() const {
  std::vector<Path> found(paths_.begin(), paths_.end());
  for (const Glob& glob : globs_) {
    if (zero::contains(glob.text, "**")) {
      found.push_back(glob.base);
    } else {
      for (const Path& match : expand_wildcards(glob.base.native() + glob.text))
        found.push_back(followed(match));
    }
  }
  std::erase_if(found, [](const Path& path) {
    std::error_code absent;
    return !std::filesystem::exists(path, absent);
  });
  return found;
}

std::set<Path> PathSet::outermost() const {
  std::set<Path> found;
  for (const Path& path : paths_) {
    if (path.native().find_first_of("*?[{") == npos) found.insert(path);
  }
  for (const Path& path : expanded()) contains(path) ? void(found.insert(path)) : add_matches_in(path, found);
  return found;
}

void PathSet::add_matches_in(const Path& directory, std::set<Path>& found) const {
  if (access(directory.c_str(), R_OK | X_OK) != 0 || !std::filesystem::is_directory(directory)) return;
  for (const auto& [name, type] : os::list_directory(directory, SIZE_MAX)) {
    const Path path = directory / name;
    if (name == ".git" || is_dependency_directory("", path.native())) continue;
    if (contains(path)) {
      found.insert(path);
    } else if (type == os::EntryType::directory) {
      add_matches_in(path, found);
    }
  }
}

}  // namespace zero::workspace
