#include "sandbox/substitute_home.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "os/temp_directory.hpp"
#include "sandbox/mirror.hpp"

namespace zero::sandbox {
namespace {

class HomeLinker {
 public:
  HomeLinker(const std::set<Path>& mirrors, const workspace::HiddenPaths& hidden)
      : mirrors_(mirrors), hidden_(hidden) {}

  void link_entries(const Path& real, const Path& ours, int depth) const {
    std::set<std::string> names;
    for (const Path& directory : {real, ours}) {
      for (const os::DirectoryEntry& entry : readable_entries(directory)) names.insert(entry.name);
    }
    for (const std::string& name : names) {
      // A project's directory stays one link, since programs such as git and find tell a link from a file.
      const bool is_setting = depth > 0 || (name.starts_with('.') && name != ".git");
      if (!mirrors_.contains(ours / name)) link_entry(real / name, ours / name, is_setting, depth);
    }
  }

 private:
  void link_entry(const Path& original, const Path& path, bool is_setting, int depth) const {
    constexpr int deepest_setting = 2;  // as in ~/.config/gh/hosts.yml
    std::error_code absent;
    const Path target = is_setting ? std::filesystem::canonical(original, absent) : Path();
    const bool is_link = std::filesystem::is_symlink(path, absent);
    if (holds_mirror(path) || (depth < deepest_setting && holds_stand_in(target))) {
      if (is_link || !std::filesystem::is_directory(path, absent)) unlink(path.c_str());
      mkdir(path.c_str(), S_IRWXU);
      return link_entries(original, path, depth + 1);
    }
    const auto secret = hidden_.stand_ins.find(target);
    const bool is_there = std::filesystem::exists(std::filesystem::symlink_status(original, absent));
    if (is_link && is_there && secret == hidden_.stand_ins.end()) return;
    os::remove_tree(AT_FDCWD, path.c_str());
    if (secret != hidden_.stand_ins.end()) {
      os::write_all(os::open_private_file(path, O_WRONLY | O_EXCL).get(), secret->second, path.native());
    } else if (is_there) {
      std::ignore = symlink(original.c_str(), path.c_str());
    }
  }

  bool holds_mirror(const Path& directory) const {
    const auto next = mirrors_.upper_bound(directory);
    return next != mirrors_.end() && is_within(*next, directory);
  }

  bool holds_stand_in(const Path& directory) const {
    const auto next = hidden_.stand_ins.upper_bound(directory);
    return !directory.empty() && next != hidden_.stand_ins.end() && is_within(next->first, directory);
  }

  const std::set<Path>& mirrors_;
  const workspace::HiddenPaths& hidden_;
};

}  // namespace

void link_home(const Path& home, const Path& substitute, const std::set<Path>& mirrors,
               const workspace::HiddenPaths& hidden) {
  HomeLinker(mirrors, hidden).link_entries(home, substitute, 0);
}

}  // namespace zero::sandbox
