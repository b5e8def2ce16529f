#include "workspace/checkout_files.hpp"

#include <algorithm>

#include "base/utf8.hpp"
#include "base/wildcard.hpp"
#include "os/file.hpp"
#include "workspace/git_index.hpp"
#include "workspace/git_layout.hpp"

namespace zero::workspace {
namespace {

constexpr int max_include_depth = 4;
constexpr size_t largest_shared_index = 64 * MiB;

/// For includeIf. Of its conditions, the one on the git directory is what keeps work apart from private
/// projects.
bool is_met(std::string_view condition, const Path& config, const Path& checkout, const Path& home) {
  const auto [kind, written] = cut(condition, ':');
  const std::string pattern =
      concat(written.starts_with("~/")   ? concat(followed(home), written.substr(1))
             : written.starts_with("./") ? concat(config.parent_path(), written.substr(1))
             : written.starts_with('/')  ? std::string(written)
                                         : concat("**/", written),
             written.ends_with('/') ? "**" : "");
  const std::string directory = git_directory_of(checkout).relative_path();
  return kind == "gitdir"
             ? PathPattern(pattern).matches(directory)
             : kind == "gitdir/i" && PathPattern(lowercase(pattern)).matches(lowercase(directory));
}

/// Updates `found` with each core.excludesFile in a config file, and in those that it includes.
void find_excludes_file(const Path& config, const Path& checkout, const Path& home, int depth, Path& found) {
  for (const GitSetting& setting : settings_in(config)) {
    if (setting.name == "core.excludesfile") found = path_in_setting(setting, checkout, home);
    const bool includes =
        setting.name == "include.path" ||
        (setting.name == "includeif.path" && is_met(setting.subsection, config, checkout, home));
    if (includes && depth < max_include_depth)
      find_excludes_file(path_in_setting(setting, config.parent_path(), home), checkout, home, depth + 1,
                         found);
  }
}

}  // namespace

std::string checkout_wide_ignores(const Path& checkout, const config::Directories& directories) {
  const Path common = common_directory_of(git_directory_of(checkout));
  std::vector<Path> configs = shared_git_configs(directories.home);
  Path global;
  if (!directories.config.empty()) {
    const Path users = directories.config.parent_path() / "git";  // in $XDG_CONFIG_HOME
    global = users / "ignore";
    std::ranges::replace(configs, directories.home / ".config/git/config", users / "config");
  }
  configs.push_back(common / "config");
  for (const Path& config : configs) find_excludes_file(config, checkout, directories.home, 0, global);
  return concat(os::read_or_empty(global), "\n",
                utf8::without_bom(os::read_or_empty(common / "info/exclude")));
}

TrackedFiles::TrackedFiles(Path checkout, const Path& scope)
    : checkout_(std::move(checkout)), scope_(relative(scope)) {}

std::string TrackedFiles::relative(const Path& path) const {
  const std::string rest = path.native().substr(checkout_.native().size());
  return rest.starts_with('/') ? rest.substr(1) : rest;
}

Strings TrackedFiles::read_index() const {
  Strings paths;
  const auto take = [&](const IndexEntry& entry) {
    if (entry.path.starts_with(scope_)) paths.emplace_back(entry.path);
  };
  visit_git_index(checkout_, take);
  // A split index keeps most of its entries in another file.
  const Path git_directory = git_directory_of(checkout_);
  std::error_code unreadable;
  for (const Path& file : std::filesystem::directory_iterator(git_directory, unreadable)) {
    if (file.stem() != "sharedindex") continue;
    const std::string index = os::read_or_empty(file, largest_shared_index);
    parse_git_index(
        [&](size_t offset, size_t size) { return index.substr(std::min(offset, index.size()), size); }, take);
  }
  if (!std::ranges::is_sorted(paths)) std::ranges::sort(paths);
  return paths;
}

bool TrackedFiles::covers(const Path& path) {
  if (checkout_.empty()) return false;
  if (!paths_) paths_ = read_index();
  const std::string name = relative(path);
  const auto inner = std::ranges::lower_bound(*paths_, name + "/");
  return std::ranges::binary_search(*paths_, name) ||
         (inner != paths_->end() && inner->starts_with(name + "/"));
}

}  // namespace zero::workspace
