#include "workspace/git_layout.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "os/file.hpp"
#include "workspace/resolve.hpp"

namespace zero::workspace {
namespace {

bool is_present(const Path& path) {
  std::error_code absent;
  return std::filesystem::exists(path, absent);
}

/// Where a file such as commondir points, or `otherwise`.
Path pointed_to_by(const Path& file, std::string_view prefix, const Path& otherwise) {
  const std::string text = os::read_or_empty(file);
  if (text.empty() || !text.starts_with(prefix)) return otherwise;
  return followed(file.parent_path() / trim(std::string_view(text).substr(prefix.size())));
}

}  // namespace

Path followed(const Path& path) {
  try {
    return resolve(path).path;
  } catch (const Error&) {
    return path.lexically_normal();
  }
}

Path git_directory_of(const Path& checkout) {
  return pointed_to_by(checkout / ".git", "gitdir:", followed(checkout / ".git"));
}

Path common_directory_of(const Path& git_directory) {
  return pointed_to_by(git_directory / "commondir", "", git_directory);
}

Path checkout_of(const Path& git_directory) {
  const Path linked = pointed_to_by(git_directory / "gitdir", "", "");
  if (!linked.empty()) return linked.parent_path();
  for (const GitSetting& setting : settings_in(git_directory / "config")) {
    if (setting.name == "core.worktree") return followed(git_directory / setting.value);
  }
  return git_directory.filename() == ".git" ? git_directory.parent_path() : Path();
}

bool serves(const Path& git_directory, const Path& checkout) {
  const Path common = common_directory_of(git_directory);
  if (common != git_directory && git_directory.parent_path() != common / "worktrees") return false;
  const Path claimed = checkout_of(git_directory);
  return (claimed.empty() || claimed == checkout) && is_present(git_directory / "HEAD") &&
         is_present(common / "objects") && is_present(common / "refs");
}

Path enclosing_checkout(const Path& directory) {
  return checkout_top(directory).value_or("/");
}

std::vector<GitSetting> settings_in(const Path& config) {
  return parse_git_config(os::read_or_empty(config));
}

std::vector<Path> shared_git_configs(const Path& home) {
  if (home.empty()) return {"/etc/gitconfig"};
  return {"/etc/gitconfig", home / ".config/git/config", home / ".gitconfig"};
}

Path path_in_setting(const GitSetting& setting, const Path& base, const Path& home) {
  const Path path = setting.value.starts_with("~/") ? home / setting.value.substr(2) : base / setting.value;
  return setting.value.empty() || path.is_relative() ? Path() : path;
}

}  // namespace zero::workspace
