#include "sandbox/new_repositories.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "os/file.hpp"
#include "workspace/git_layout.hpp"
#include "workspace/git_policy.hpp"
#include "workspace/secret_search.hpp"

namespace zero::sandbox {
namespace {

void disarm_config(const OpenEntry& spot, const PathTreatments& places, Displacer& displacer) {
  constexpr off_t largest_config = MiB;
  const os::Stat status = spot.status();
  if (status.st_mode == 0) return;
  if (!S_ISREG(status.st_mode) || status.st_nlink > 1 || status.st_size > largest_config || !spot.may_read())
    return displacer.report(spot.path, "was removed", displacer.displace(spot));
  const workspace::GitConfigChange change = workspace::judge_git_config(
      "", spot.content(status),
      workspace::worktrees_for(spot.path.parent_path(),
                               std::bind_front(&PathTreatments::is_writable, &places)));
  if (change.risky.empty()) return;
  const Path copy = displacer.displace(spot);
  os::write_all(spot.open(O_WRONLY | O_CREAT | O_EXCL, status.st_mode & ACCESSPERMS).get(),
                change.harmless_text, spot.path.native());
  displacer.report(spot.path, concat("was rid of ", join(change.risky, ", ")), copy);
}

void disarm_hooks(const OpenEntry& hooks, Displacer& displacer) {
  const os::Stat status = hooks.status();
  if (status.st_mode == 0) return;
  if (!S_ISDIR(status.st_mode) || !hooks.may_read())
    return displacer.report(hooks.path, "was removed", displacer.displace(hooks));
  const os::Fd directory = hooks.open(O_PATH | O_DIRECTORY);
  for (const os::DirectoryEntry& entry : os::list_directory(directory, SIZE_MAX)) {
    // The names of git's hooks have no dot, so neither the samples nor what was displaced before can run.
    if (contains(entry.name, ".")) continue;
    const OpenEntry hook = hooks.inner(directory, entry.name);
    displacer.report(hook.path, "was removed", displacer.displace(hook));
  }
}

}  // namespace

std::set<Path> find_new_repositories(workspace::Workspace& workspace, const PathTreatments& places,
                                     const std::set<Path>& known) {
  const workspace::SecretPaths& found = workspace.secrets().found();
  std::set<Path> directories = found.git_directories;
  for (const Path& checkout : found.checkouts) directories.insert(workspace::git_directory_of(checkout));
  std::set<Path> repositories;
  for (const Path& directory : directories) {
    if (!known.contains(directory) && workspace::is_git_directory(directory))
      repositories.insert({directory, workspace::common_directory_of(directory)});
  }
  std::erase_if(repositories,
                [&](const Path& path) { return known.contains(path) || !places.is_writable(path); });
  return repositories;
}

void disarm_repository(const Path& git_directory, const PathTreatments& places, Displacer& displacer) {
  const os::Fd directory = os::open_without_links(git_directory);
  if (!directory) return;
  const OpenEntry top{AT_FDCWD, git_directory, git_directory};
  for (const char* name : {"config", "config.worktree"})
    displacer.attempt(git_directory / name,
                      [&] { disarm_config(top.inner(directory, name), places, displacer); });
  displacer.attempt(git_directory / "hooks", [&] { disarm_hooks(top.inner(directory, "hooks"), displacer); });
}

}  // namespace zero::sandbox
