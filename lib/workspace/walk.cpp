#include "workspace/walk.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "base/text.hpp"
#include "os/clock.hpp"
#include "os/signals.hpp"
#include "workspace/ignore.hpp"
#include "workspace/resolve.hpp"

namespace zero::workspace {
namespace {

/// Like git, this takes an ignore file that is a link, or can't be read, for an empty one.
std::string read_ignore_file(int folder, const Path& name) {
  const os::Fd file(openat(folder, name.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
  if (!file) return "";
  const os::Stat status = os::status_of(file);
  return S_ISREG(status.st_mode) ? os::read_at(file, 0, std::min<size_t>(status.st_size, MiB), name.native())
                                 : "";
}

/// The rules from above `start`: from the top of its git checkout or, outside one, from its root.
IgnoreRules inherited_rules(const Location& start) {
  Path top = checkout_top(start.path).value_or(start.root->path);
  IgnoreRules rules;
  rules.add(top, read_ignore_file(AT_FDCWD, top / ".git/info/exclude"));
  for (const std::string& name : split(start.path.native().substr(top.native().size()), "/")) {
    rules.add(top, read_ignore_file(AT_FDCWD, top / ".gitignore"));
    top /= name;
    // Whoever names an ignored folder wants what is in it.
    if (rules.ignores(top, true)) rules.truncate(0);
  }
  return rules;
}

class Walker {
 public:
  Walker(Workspace& workspace, const Location& start, const WalkOptions& options,
         const std::function<bool(const WalkEntry&)>& visit)
      : workspace_(workspace),
        options_(options),
        visit_(visit),
        prefix_length_((start.path / "").native().size()),
        deadline_(os::Deadline::after(options.max_time)),
        rules_(options.honour_gitignore ? inherited_rules(start) : IgnoreRules()) {}

  /// Returns whether the walk goes on.
  bool walk_folder(const Location& folder, const os::Fd& fd, size_t depth) {
    const size_t outer_rules = rules_.size();
    if (options_.honour_gitignore) rules_.add(folder.path, read_ignore_file(fd.get(), ".gitignore"));
    // One entry more than may be seen tells whether the bound cut anything off.
    const size_t limit = std::min(options_.max_entries - report.seen, SIZE_MAX - 1) + 1;
    for (const os::FolderEntry& entry : os::list_folder(fd, limit)) {
      os::throw_if_stopped();
      report.hit_bound = report.seen == options_.max_entries || deadline_.passed();
      if (report.hit_bound) return false;
      ++report.seen;
      if (!walk_entry(folder, fd, entry, depth)) return false;
    }
    rules_.truncate(outer_rules);
    return true;
  }

  WalkReport report;

 private:
  bool walk_entry(const Location& folder, const os::Fd& fd, const os::FolderEntry& entry, size_t depth) {
    const bool is_folder = entry.type == os::EntryType::folder;
    const Location location = workspace_.child(folder, entry);
    if (entry.name == ".git") return true;
    if (rules_.ignores(location.path, is_folder)) {
      if (options_.on_ignored) options_.on_ignored(location.path);
      return true;
    }
    if (!visit_({location, std::string_view(location.path.native()).substr(prefix_length_), entry.type, fd}))
      return false;
    if (!is_folder || location.is_closed || depth == options_.max_depth) return true;

    const os::Fd inner(openat(fd.get(), entry.name.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
    if (inner && faccessat(inner.get(), ".", X_OK, 0) == 0) return walk_folder(location, inner, depth + 1);
    ++report.unreadable_folders;
    return true;
  }

  Workspace& workspace_;
  const WalkOptions& options_;
  const std::function<bool(const WalkEntry&)>& visit_;
  size_t prefix_length_;
  os::Deadline deadline_;
  IgnoreRules rules_;
};

}  // namespace

WalkReport walk(Workspace& workspace, const Location& start, const WalkOptions& options,
                const std::function<bool(const WalkEntry&)>& visit) {
  const os::Fd fd = workspace.open_folder(start);
  Walker walker(workspace, start, options, visit);
  walker.walk_folder(start, fd, 1);
  return walker.report;
}

}  // namespace zero::workspace
