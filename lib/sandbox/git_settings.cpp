#include "sandbox/git_settings.hpp"

#include <fcntl.h>

#include <algorithm>

#include "workspace/git_layout.hpp"
#include "workspace/resolve.hpp"

namespace zero::sandbox {
namespace {

/// A regular file as a command would read it, else "". Going by its size leaves out those in /proc.
std::string read_as_commands_do(const Path& path, workspace::Workspace& workspace) {
  const Path target = workspace::followed(path);
  os::Stat status{};
  if (stat(target.c_str(), &status) != 0 || !S_ISREG(status.st_mode) ||
      workspace.secrets().must_not_be_copied(target, status))
    return "";
  const os::Fd file(open(target.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
  return file ? os::read_at(file, 0, std::min<size_t>(status.st_size, MiB), target.native()) : "";
}

/// Matches just this path, or nearly: a wildcard replaces each character that would need escaping.
std::string pattern_for(const Path& relative) {
  std::string pattern = "/" + relative.native();
  const auto is_special = [](char letter) { return contains(" \t\r\n*[\\\"", {&letter, 1}); };
  std::ranges::replace_if(pattern, is_special, '?');
  return pattern;
}

/// The last value that the system's, the user's or the workspace's config gives `name`.
std::optional<workspace::GitSetting> users_setting(std::string_view name, workspace::Workspace& workspace) {
  std::vector<Path> configs = workspace::shared_git_configs(workspace.secrets().home());
  const Path checkout = workspace::enclosing_checkout(workspace.directory());
  configs.push_back(workspace::common_directory_of(workspace::git_directory_of(checkout)) / "config");
  std::optional<workspace::GitSetting> last;
  for (const Path& config : configs) {
    for (const workspace::GitSetting& setting : workspace::settings_in(config)) {
      if (setting.name == name) last = setting;
    }
  }
  return last;
}

void add_git_setting(os::Environment& environment, const std::string& name, const std::string& value) {
  const int64_t number = parse_count(environment.get("GIT_CONFIG_COUNT")).value_or(0);
  environment.set(concat("GIT_CONFIG_KEY_", number), name);
  environment.set(concat("GIT_CONFIG_VALUE_", number), value);
  environment.set("GIT_CONFIG_COUNT", concat(number + 1));
}

/// Has git read `lines` after the user's own file for the setting `name`.
void extend_git_file(os::Environment& environment, workspace::Workspace& workspace, SharedFiles& shared,
                     const std::string& name, const char* default_name, const std::string& lines) {
  const Path& home = workspace.secrets().home();
  const std::optional<workspace::GitSetting> setting = users_setting(name, workspace);
  const Path users = setting ? workspace::path_in_setting(
                                   *setting, workspace::enclosing_checkout(workspace.directory()), home)
                     : home.empty() ? home
                                    : home / ".config/git" / default_name;
  const std::string text = concat(users.empty() ? "" : read_as_commands_do(users, workspace), "\n", lines);
  add_git_setting(environment, name, Path(shared_in_view) / shared.add(text));
}

}  // namespace

void keep_stand_ins_out_of_git(os::Environment& environment, workspace::Workspace& workspace,
                               const PathTreatments& places, SharedFiles& shared) {
  std::string ignored;
  std::string filtered;
  const workspace::HiddenPaths& hidden = workspace.secrets().hidden();
  const auto add = [&](const Path& path) {
    // These rules hold in every repository, so they are made only for those in which a command can commit.
    const std::optional<Path> checkout = places.is_writable(path) || is_within(path, workspace.directory())
                                             ? workspace::checkout_top(path.parent_path())
                                             : std::nullopt;
    if (!checkout) return;
    const std::string pattern = pattern_for(path.lexically_relative(*checkout));
    ignored += pattern + "\n";
    if (hidden.tracked.contains(path)) filtered += pattern + " filter=zero-hidden\n";
  };
  for (const auto& [path, stand_in] : hidden.stand_ins) add(path);
  std::ranges::for_each(hidden.closed, add);
  if (!ignored.empty())
    extend_git_file(environment, workspace, shared, "core.excludesfile", "ignore", ignored);
  if (filtered.empty()) return;
  extend_git_file(environment, workspace, shared, "core.attributesfile", "attributes", filtered);
  add_git_setting(environment, "filter.zero-hidden.clean", "git cat-file blob :%f");
}

void silence_sequence_editor(os::Environment& environment, workspace::Workspace& workspace) {
  // The variable for this would also override the `git -c` with which a command scripts a rebase.
  if (users_setting("sequence.editor", workspace)) add_git_setting(environment, "sequence.editor", "true");
}

}  // namespace zero::sandbox
