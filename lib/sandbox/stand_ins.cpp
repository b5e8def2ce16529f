#include "sandbox/stand_ins.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

#include "base/error.hpp"
#include "os/random.hpp"
#include "workspace/git_layout.hpp"

namespace zero::sandbox {
namespace {

using workspace::Workspace;

/// A regular file that the command could read too, else "". Going by its size leaves out those in /proc.
std::string read_unless_secret(const Path& path, const Layout& layout, size_t limit) {
  const Path target = workspace::followed(path);
  os::Stat status{};
  if (stat(target.c_str(), &status) != 0 || !S_ISREG(status.st_mode) ||
      layout.places.treatment_of(target) == Treatment::hidden ||
      layout.secret_ids.contains(os::FileId(status))) {
    return "";
  }
  const os::Fd file(open(target.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
  return file ? os::read_at(file, 0, std::min<size_t>(status.st_size, limit), target.native()) : "";
}

/// For each checkout, the hidden files that it is the innermost checkout of, relative to it.
std::map<Path, std::vector<Path>> secrets_by_checkout(const Layout& layout, Workspace& workspace) {
  const std::vector<Path>& nested = workspace.secrets().in_roots().checkouts;
  std::set<Path> checkouts = workspace.guarded().checkouts;
  checkouts.insert(nested.begin(), nested.end());
  std::set<Path> secrets = layout.workspace_secrets;
  secrets.insert(workspace.secrets().elsewhere().files.begin(), workspace.secrets().elsewhere().files.end());

  std::map<Path, std::vector<Path>> found;
  for (const Path& secret : secrets) {
    Path folder = secret.parent_path();
    while (folder.has_relative_path() && !checkouts.contains(folder)) folder = folder.parent_path();
    std::error_code absent;
    if (checkouts.contains(folder) && std::filesystem::is_regular_file(secret, absent) &&
        layout.places.treatment_of(secret) == Treatment::hidden) {
      found[folder].push_back(secret.lexically_relative(folder));
    }
  }
  return found;
}

/// An index lists whole paths, except that version 4 abbreviates them. A false yes does no harm.
bool may_list(std::string_view index, const Path& relative) {
  constexpr size_t version_byte = 7;
  return (index.size() > version_byte && index[version_byte] >= 4) ||
         contains(index, relative.native() + '\0');
}

/// Matches just this path, or nearly: a wildcard replaces each character that would need escaping.
std::string pattern_for(const Path& relative) {
  std::string pattern = "/" + relative.native();
  const auto is_special = [](char letter) { return contains(" \t\r\n*[\\\"", {&letter, 1}); };
  std::ranges::replace_if(pattern, is_special, '?');
  return pattern;
}

/// The user's own file for the setting `name`, which ours replaces and so must include.
Path users_file(const std::string& name, const char* default_name, Workspace& workspace) {
  const Path& home = workspace.secrets().home();
  const Path checkout = workspace::enclosing_checkout(workspace.folder());
  std::vector<Path> configs = workspace::shared_git_configs(home);
  configs.push_back(workspace::common_folder_of(workspace::git_folder_of(checkout)) / "config");
  Path file = home.empty() ? home : home / ".config/git" / default_name;
  for (const Path& config : configs) {
    for (const workspace::GitSetting& setting : workspace::settings_in(config)) {
      if (setting.name == name) file = workspace::path_in_setting(setting, checkout, home);
    }
  }
  return file;
}

os::Fd write_new(const Path& path, std::string_view content) {
  os::Fd file(open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR));
  if (!file) throw SystemError(concat("cannot make ", path));
  os::write_all(file.get(), content, path.native());
  return file;
}

void add_git_setting(os::Environment& environment, const std::string& name, const std::string& value) {
  const int64_t number = parse_count(environment.get("GIT_CONFIG_COUNT")).value_or(0);
  environment.set(concat("GIT_CONFIG_KEY_", number), name);
  environment.set(concat("GIT_CONFIG_VALUE_", number), value);
  environment.set("GIT_CONFIG_COUNT", concat(number + 1));
}

}  // namespace

std::set<Path> tracked_secrets(const Layout& layout, Workspace& workspace) {
  std::set<Path> tracked;
  for (const auto& [checkout, secrets] : secrets_by_checkout(layout, workspace)) {
    const std::string index =
        read_unless_secret(workspace::git_folder_of(checkout) / "index", layout, 256 * MiB);
    for (const Path& secret : secrets) {
      if (may_list(index, secret)) tracked.insert(checkout / secret);
    }
  }
  return tracked;
}

void write_stand_in(const Path& path, const os::Stat& original) {
  std::string comment = "# zero's sandbox hides this secret; see --allow-secret\n";
  comment.resize(std::min<size_t>(original.st_size, 64 * KiB), '\n');
  const os::Fd file = write_new(path, comment);
  if (ftruncate(file.get(), original.st_size) != 0 ||
      fchmod(file.get(), S_IRUSR | (original.st_mode & S_IXUSR)) != 0) {
    throw SystemError(concat("cannot make ", path));
  }
}

void tell_git_about_covers(os::Environment& environment, const Layout& layout, Workspace& workspace,
                           const Path& temp) {
  std::string ignored;
  std::string filtered;
  for (const auto& [checkout, secrets] : secrets_by_checkout(layout, workspace)) {
    for (const Path& secret : secrets) {
      const bool is_tracked = layout.tracked_secrets.contains(checkout / secret);
      ignored += pattern_for(secret) + "\n";
      if (is_tracked) filtered += pattern_for(secret) + " filter=zero-hidden\n";
    }
  }
  const auto extend = [&](const std::string& setting, const char* name, const std::string& lines) {
    const Path users = users_file(setting, name, workspace);
    const Path ours = temp / concat(".git-", name, "-", os::random_hex(8));
    write_new(ours, concat(users.empty() ? "" : read_unless_secret(users, layout, MiB), "\n", lines));
    add_git_setting(environment, setting, ours);
  };
  if (!ignored.empty()) extend("core.excludesfile", "ignore", ignored);
  if (filtered.empty()) return;
  extend("core.attributesfile", "attributes", filtered);
  add_git_setting(environment, "filter.zero-hidden.clean", "git cat-file blob :%f");
}

}  // namespace zero::sandbox
