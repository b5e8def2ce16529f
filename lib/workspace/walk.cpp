#include "workspace/walk.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

#include "base/text.hpp"
#include "os/clock.hpp"
#include "os/signals.hpp"
#include "workspace/checkout_files.hpp"
#include "workspace/ignore.hpp"
#include "workspace/resolve.hpp"

namespace zero::workspace {
namespace {

/// What decides which files of one checkout are left out.
struct IgnoreScope {
  IgnoreRules rules;
  TrackedFiles tracked;
};

/// With the rules from above `start`: from the top of its git checkout or, outside one, from `root`.
IgnoreScope scope_at(const Path& start, const Path& root, const config::Directories& directories) {
  const std::optional<Path> checkout = checkout_top(start);
  IgnoreScope scope{{}, TrackedFiles(checkout.value_or(""), start)};
  Path top = checkout.value_or(root);
  if (checkout) scope.rules.add(top, checkout_wide_ignores(top, directories));
  for (const std::string& name : split(start.native().substr(top.native().size()), "/")) {
    scope.rules.add(top, read_ignore_file(AT_FDCWD, top / ".gitignore"));
    top /= name;
    // Whoever names an ignored directory wants what is in it.
    if (scope.rules.ignores(top, true)) scope.rules.truncate(0);
  }
  return scope;
}

class Walker {
 public:
  Walker(Workspace& workspace, const Location& start, const WalkOptions& options,
         const std::function<bool(const WalkEntry&)>& visit)
      : workspace_(workspace),
        options_(options),
        visit_(visit),
        prefix_length_((start.path / "").native().size()),
        deadline_(os::Deadline::after(options.max_time)) {}

  /// Returns whether the walk goes on. `scope` is that of the directory above, and null for the first. A
  /// directory that `is_ignored` is entered only for its tracked files.
  bool walk_directory(const Location& directory, const os::Fd& fd, size_t depth, IgnoreScope* scope,
                      bool is_ignored) {
    // One entry more than may be seen tells whether the bound cut anything off.
    std::vector<os::DirectoryEntry> entries = os::list_directory(fd, options_.max_in_directory + 1);
    if (entries.size() > options_.max_in_directory) {
      entries.pop_back();
      report.hit_bound = true;
    }
    std::optional<IgnoreScope> own_scope;
    if (options_.honour_gitignore &&
        (!scope || std::ranges::count(entries, ".git", &os::DirectoryEntry::name) > 0)) {
      scope =
          &own_scope.emplace(scope_at(directory.path, directory.root->path, workspace_.user_directories()));
      is_ignored = false;
    }
    const size_t outer_rules = scope ? scope->rules.size() : 0;
    if (scope) scope->rules.add(directory.path, read_ignore_file(fd.get(), ".gitignore"));
    for (const os::DirectoryEntry& entry : entries) {
      os::throw_if_stopped();
      if (is_ignored && !scope->tracked.covers(directory.path / entry.name)) continue;
      if (deadline_.passed()) {
        report.hit_bound = true;
        return false;
      }
      ++report.seen;
      if (!walk_entry(directory, fd, entry, depth, scope, is_ignored)) return false;
    }
    if (scope) scope->rules.truncate(outer_rules);
    return true;
  }

  WalkReport report;

 private:
  bool walk_entry(const Location& directory, const os::Fd& fd, const os::DirectoryEntry& entry, size_t depth,
                  IgnoreScope* scope, bool is_ignored) {
    const bool is_directory = entry.type == os::EntryType::directory;
    const Location location = workspace_.child(directory, entry);
    if (entry.name == ".git") return true;
    is_ignored = is_ignored || (scope && scope->rules.ignores(location.path, is_directory));
    if (is_ignored && !scope->tracked.covers(location.path)) return true;
    if (!visit_({location, std::string_view(location.path.native()).substr(prefix_length_), entry.type, fd}))
      return false;
    if (!is_directory || location.is_closed || depth == options_.max_depth) return true;

    const os::Fd inner(openat(fd.get(), entry.name.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
    if (inner && faccessat(inner.get(), ".", X_OK, 0) == 0)
      return walk_directory(location, inner, depth + 1, scope, is_ignored);
    ++report.unreadable_directories;
    return true;
  }

  Workspace& workspace_;
  const WalkOptions& options_;
  const std::function<bool(const WalkEntry&)>& visit_;
  size_t prefix_length_;
  os::Deadline deadline_;
};

}  // namespace

WalkReport walk(Workspace& workspace, const Location& start, const WalkOptions& options,
                const std::function<bool(const WalkEntry&)>& visit) {
  const os::Fd fd = workspace.open_directory(start);
  Walker walker(workspace, start, options, visit);
  walker.walk_directory(start, fd, 1, nullptr, false);
  return walker.report;
}

}  // namespace zero::workspace
