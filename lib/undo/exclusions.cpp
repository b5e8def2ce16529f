#include "undo/exclusions.hpp"

#include <fcntl.h>
#include <algorithm>
#include "undo/source.hpp"
#include "workspace/git_layout.hpp"
#include "workspace/resolve.hpp"

namespace zero::undo {
namespace {

/// Like git, this takes an ignore file that is a link, or can't be read, for an empty one.
std::string ignore_file_text(int directory, const Path& name) {
  const std::optional<Source> file = Source::open(directory, name.c_str());
  return file && S_ISREG(file->status().st_mode) ? file->read(0, MiB) : "";
}

}  // namespace

Exclusions::Exclusions(const Manifest& manifest, const Path& data) : manifest_(manifest) {
  const Path own = workspace::followed(data);
  own_directories_ = {own, own / "undo", own / "sessions"};
  std::string inherited = own;
  Path above = workspace::checkout_top(manifest.root).value_or(manifest.root);
  const auto inherit = [&](const Path& file) {
    const std::string text = ignore_file_text(AT_FDCWD, file);
    rules_.add(above, text);
    inherited += concat('\0', file, '\0', text);
  };
  inherit(workspace::common_folder_of(workspace::git_folder_of(above)) / "info/exclude");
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
    levels_.push_back(
        {index, index == 0 ? manifest_.root : levels_.back().path / manifest_.name_of(index), rules_.size()});
    rules_.add(levels_.back().path, ignore_file_text(directory.get(), ignore_file_name));
  }
}

bool Exclusions::excludes(const os::FolderEntry& entry) const {
  if (entry.name == ".git" || entry.type == os::EntryType::other) return true;
  const bool is_directory = entry.type == os::EntryType::folder;
  if (!is_directory && rules_.size() == 0) return false;
  const Path path = levels_.back().path / entry.name;
  return rules_.ignores(path, is_directory) ||
         (is_directory && std::ranges::find(own_directories_, path) != own_directories_.end());
}

}  // namespace zero::undo
