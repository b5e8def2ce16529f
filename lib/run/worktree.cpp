#include "run/worktree.hpp"

#include "base/encoding.hpp"
#include "base/utf8.hpp"
#include "os/lock.hpp"
#include "os/process.hpp"
#include "os/random.hpp"
#include "workspace/resolve.hpp"

namespace zero::run {
namespace {

Path usual_parent(const setup::Setup& setup) {
  const Path state = setup.environment.get("XDG_STATE_HOME");
  if (state.is_absolute()) return state / "zero/worktrees";
  if (setup.directories.home.empty())
    throw Error(Exit::setup, "HOME is not set, so --worktree needs --worktree-dir");
  return setup.directories.home / ".local/state/zero/worktrees";
}

/// Gives what git said if it failed. The checkout's hooks are not run, since nobody has trusted them.
std::optional<std::string> git_failure(const setup::Setup& setup, const Strings& arguments) {
  os::Program command{{"git", "-c", "core.hooksPath=/dev/null", "-c", "core.fsmonitor=false"},
                      setup.environment_for_user_commands(),
                      setup.directory};
  command.arguments.insert(command.arguments.end(), arguments.begin(), arguments.end());
  // A git hook that runs us sets these for its own checkout.
  for (const char* name : {"GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE"}) command.environment.unset(name);
  const os::Captured git = os::capture(command, "", 0ms);
  return git.status == 0 ? std::nullopt : std::optional(concat(utf8::tail(git.err, KiB), git.trouble));
}

void add_worktree(const setup::Setup& setup, const Path& path, const std::string& branch) {
  const bool has_branch = !git_failure(setup, {"show-ref", "--verify", "--quiet", "refs/heads/" + branch});
  // --force takes over from a worktree of this path whose directory was deleted.
  const Strings add = has_branch ? Strings{"worktree", "add", "--quiet", "--force", path, branch}
                                 : Strings{"worktree", "add", "--quiet", "-b", branch, path, "HEAD"};
  if (const std::optional<std::string> failure = git_failure(setup, add)) {
    throw Error(Exit::setup, concat("--worktree: git cannot add ", path, ": ", trim(*failure)));
  }
}

}  // namespace

Path enter_worktree(const setup::WorktreeOptions& options, const setup::Setup& setup) {
  const std::optional<Path> top = workspace::checkout_top(setup.directory);
  if (!top)
    throw Error(Exit::usage, concat("--worktree needs a git checkout, and ", setup.directory, " is in none"));
  const std::string name = options.name.empty() ? os::random_hex(8) : options.name;
  const Path worktrees = (options.parent ? setup.directory / *options.parent : usual_parent(setup)) /
                         concat(top->filename(), "-", sha256_hex(top->native()).substr(0, 8));
  const os::Lock lock = os::Lock::take(worktrees / ".lock");
  if (!std::filesystem::exists(worktrees / name / ".git"))
    add_worktree(setup, worktrees / name, "zero/" + name);
  const Path directory = worktrees / name / setup.directory.lexically_relative(*top);
  std::filesystem::create_directories(directory);
  if (options.name.empty())
    setup.warn(concat("working in ", worktrees / name, ", on the branch zero/", name));
  return workspace::existing_directory(directory);
}

}  // namespace zero::run
