#include "broker/git_renames.hpp"

#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "os/file.hpp"
#include "workspace/git_policy.hpp"

namespace zero::broker {
namespace {

constexpr size_t largest_git_config = 16 * MiB;

struct RenameArguments {
  int old_base = AT_FDCWD;
  uint64_t old_name;
  int new_base = AT_FDCWD;
  uint64_t new_name;
};

RenameArguments rename_arguments_of(const Call& call) {
#ifdef SYS_rename
  if (call.number() == SYS_rename) return {.old_name = call.argument(0), .new_name = call.argument(1)};
#endif
  return {call.int_argument(0), call.argument(1), call.int_argument(2), call.argument(3)};
}

os::Fd open_regular(const os::Fd& directory, const std::string& name, int flags) {
  os::Fd file(openat(directory.get(), name.c_str(), flags | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
  if (!file && errno != ENOENT) fail_call(errno);
  if (file && !S_ISREG(os::status_of(file).st_mode)) fail_call(EACCES);
  return file;
}

bool is_mounted_on(const os::Fd& directory, const std::string& name) {
  struct statx status {};
  statx(directory.get(), name.c_str(), AT_SYMLINK_NOFOLLOW, 0, &status);
  return (status.stx_attributes & STATX_ATTR_MOUNT_ROOT) != 0;
}

}  // namespace

CallResult rename_git_config(const Call& call, const SupervisorRights& powers, SharedRecord& record) {
  const RenameArguments arguments = rename_arguments_of(call);
  const Path target = call.text_at(arguments.new_name);
  const std::string name = target.filename();
  if (!is_one_of(name, "config config.worktree") ||
      call.text_at(arguments.old_name) != concat(target, ".lock"))
    return CallResult::proceed();
  const os::Fd theirs =
      call.open_path(arguments.new_base, target.has_parent_path() ? target.parent_path() : ".", true);
  if (!theirs) return CallResult::proceed();
  // In the caller's view the config is read-only, so the same directory is opened again in ours.
  const Path path = std::filesystem::read_symlink(handle_of(theirs)) / name;
  if (!powers.git_configs->contains(path) || !powers.is_writable(path)) return CallResult::proceed();
  const os::Fd ours(open(path.parent_path().c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
  if (!ours || os::FileId(os::status_of(ours)) != os::FileId(os::status_of(theirs)))
    return CallResult::proceed();

  const std::string lock_name = name + ".lock";
  const os::Fd lock = open_regular(theirs, lock_name, O_RDONLY);
  if (!lock) return CallResult::failure(ENOENT);
  const os::Fd config = open_regular(ours, name, O_RDWR);
  const std::string text = os::read_all(lock.get(), largest_git_config, lock_name);
  const workspace::GitConfigChange change =
      workspace::judge_git_config(config ? os::read_all(config.get(), largest_git_config, name) : "", text,
                                  workspace::worktrees_for(path.parent_path(), powers.is_writable));
  for (const std::string& setting : change.risky) record.report(Denial::Kind::git_setting, setting);
  if (!change.risky.empty()) return CallResult::failure(EACCES);
  if (!is_mounted_on(theirs, name)) return CallResult::proceed();

  // A rename would take the read-only mount with it. git's lock is still held, and has the text if we crash.
  if (fallocate(config.get(), FALLOC_FL_KEEP_SIZE, 0, std::ssize(text) + 1) != 0 && errno != EOPNOTSUPP)
    return CallResult::failure(errno);
  lseek(config.get(), 0, SEEK_SET);
  os::write_all(config.get(), text, name);
  if (ftruncate(config.get(), std::ssize(text)) != 0) return CallResult::failure(errno);
  return CallResult::of(unlinkat(ours.get(), lock_name.c_str(), 0));
}

}  // namespace zero::broker
