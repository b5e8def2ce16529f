#include "setup/worktree.hpp"

#include "base/encoding.hpp"
#include "base/utf8.hpp"
#include "os/lock.hpp"
#include "os/random.hpp"
#include "setup/git.hpp"
#include "workspace/resolve.hpp"

namespace zero::setup {
namespace {

Path usual_parent(const Setup& setup) {
  const Path state = setup.environment.get("XDG_STATE_HOME");
  if (state.is_absolute()) return state / "zero/worktrees";
  if (setup.directories.home.empty())
    throw Error(Exit::setup, "HOME is not set, so --worktree needs --worktree-dir");
  return setup.directories.home / ".local/state/zero/worktrees";
}

void add_worktree(const Setup& setup, const Path& start, const Path& path, const std::string& branch) {
  const auto git = [&](const Strings& arguments) {
    return run_git(arguments, start, setup.environment_for_user_commands(), 0ms);
  };
  const bool has_branch = git({"show-ref", "--verify", "--quiet", "refs/heads/" + branch}).status == 0;
  // --force takes over from a worktree of this path whose directory was deleted.
  const Strings add = has_branch ? Strings{"worktree", "add", "--quiet", "--force", path, branch}
                                 : Strings{"worktree", "add", "--quiet", "-b", branch, path, "HEAD"};
  if (const os::Captured added = git(add); added.status != 0)
    throw Error(Exit::setup, concat("--worktree: git cannot add ", path, ": ",
                                    trim(utf8::tail(added.err, KiB)), added.trouble));
}

}  // namespace

Path enter_worktree(const WorktreeOptions& options, const Path& start, const Setup& setup) {
  const std::optional<Path> top = workspace::checkout_top(start);
  if (!top) throw Error(Exit::usage, concat("--worktree needs a git checkout, and ", start, " is in none"));
  const std::string name = options.name.empty() ? os::random_hex(8) : options.name;
  const Path worktrees = (options.parent ? setup.directory / *options.parent : usual_parent(setup)) /
                         concat(top->filename(), "-", sha256_hex(top->native()).substr(0, 8));
  const os::Lock lock = os::Lock::take(worktrees / ".lock");
  if (!std::filesystem::exists(worktrees / name / ".git"))
    add_worktree(setup, start, worktrees / name, "zero/" + name);
  const Path directory = worktrees / name / start.lexically_relative(*top);
  std::filesystem::create_directories(directory);
  if (options.name.empty())
    setup.warn(concat("working in ", worktrees / name, ", on the branch zero/", name));
  return workspace::existing_directory(directory);
}

}  // namespace zero::setup
