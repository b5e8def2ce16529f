#include "sandbox/guard.hpp"

#include <unistd.h>

#include <algorithm>
#include <utility>

#include "os/file.hpp"
#include "os/signals.hpp"
#include "sandbox/new_repositories.hpp"
#include "workspace/secret_search.hpp"

namespace zero::sandbox {
namespace {

constexpr Duration time_between_comparisons = 1s;

bool is_over(const std::weak_ptr<os::LiveProcess>& process) {
  return process.expired() || process.lock()->status();
}

/// git can enter a directory that we can't list, and a command could hide a repository in one. Returns
/// whether there was any.
bool unlock_unlistable(workspace::Workspace& workspace, const PathTreatments& places) {
  bool any = false;
  for (const Path& directory : workspace.secrets().found().unsearched) {
    os::Stat status{};
    if (places.is_writable(directory) && lstat(directory.c_str(), &status) == 0 &&
        (status.st_mode & (S_IRUSR | S_IXUSR)) == S_IXUSR &&
        !workspace.secrets().hidden().closed.contains(directory)) {
      any |= chmod(directory.c_str(), status.st_mode | S_IRUSR) == 0;
    }
  }
  return any;
}

}  // namespace

Guard::Guard(workspace::Workspace& workspace, const Confinement& confinement, workspace::Guarded guarded,
             Path data)
    : workspace_(workspace),
      confinement_(confinement),
      places_(confinement.layout().places),
      data_(std::move(data)),
      guarded_(std::move(guarded)),
      followed_(workspace.secrets().found().checkouts, workspace.secrets().found().git_directories) {}

void Guard::before_command(bool may_write) {
  // Don't save while a background process runs: its edits would become the baseline.
  if (!background_.empty() && !has_commands()) clean_up(false);
  if (background_.empty() && may_write && !has_commands()) save();
}

std::vector<Reverted> Guard::after_command() {
  // Cleaning up ends every process, so it waits for the last of the commands that run side by side.
  if (--commands_running_ == 0) clean_up(true);
  return std::exchange(untold_, {});
}

std::shared_ptr<os::LiveProcess> Guard::admit(
    const std::function<std::shared_ptr<os::LiveProcess>()>& start) {
  if (!watcher_) watcher_.emplace([this] { watch(); });
  std::shared_ptr<os::LiveProcess> process = start();
  background_.push_back(process);
  return process;
}

std::vector<Reverted> Guard::settle() {
  if (!background_.empty() || is_saved_) clean_up(true);
  return std::exchange(untold_, {});
}

void Guard::save() {
  follow_repositories();
  exposed_.clear();
  const std::set<Path>& lasting = confinement_.layout().sealed;
  for (const workspace::Root& root : workspace_.roots()) {
    if (!places_.is_writable(root.path)) continue;
    const bool is_sealed = confinement_.has_namespaces() && lasting.contains(root.path / ".zero") &&
                           os::open_without_links(root.path / ".zero");
    // Without that record a later run would trust a change that git has made, so no change may stay.
    if (!exposed_.emplace_back(data_, root.path, !is_sealed).is_recorded() &&
        guarded_.server_lists.erase(root.path / ".mcp.json") > 0)
      snapshot_.reset();
  }
  if (!snapshot_)
    snapshot_.emplace(guarded_, places_, lasting, confinement_.has_namespaces() ? lasting : std::set<Path>());
  snapshot_->save();
  is_saved_ = true;
}

/// Guards the repositories that have come since, but for those that commands made and that are still
/// harmless.
void Guard::follow_repositories() {
  const size_t given_up = std::erase_if(made_by_commands_, [&](const Path& repository) {
    Displacer trial(data_, true);
    disarm_repository(repository, places_, trial);
    return !trial.reverted.empty() || !workspace::is_git_directory(repository);
  });
  const workspace::SecretPaths& found = workspace_.secrets().found();
  std::set<Path> others = find_new_repositories(workspace_, places_, guarded_.repositories);
  std::erase_if(others, [&](const Path& repository) { return made_by_commands_.contains(repository); });
  if (given_up == 0 && others.empty() && new_protected_paths().empty() &&
      followed_ == std::pair(found.checkouts, found.git_directories))
    return;
  followed_ = {found.checkouts, found.git_directories};
  guarded_ = workspace_.guarded(made_by_commands_);
  snapshot_.reset();
}

std::set<Path> Guard::new_protected_paths() const {
  std::set<Path> paths = writable_among(workspace_.protected_paths().outermost(), places_);
  std::erase_if(paths, [&](const Path& path) { return guarded_.paths.contains(path); });
  return paths;
}

void Guard::clean_up(bool has_acted) {
  std::erase_if(background_, is_over);
  if (!background_.empty()) {
    confinement_.end_leftovers(InitRequest::end_orphans);
    if (!is_saved_ || put_back(true, has_acted).empty()) return;
    for (const auto& process : std::exchange(background_, {})) process.lock()->finish();
    untold_.push_back({.sentence = "A guarded path changed, so all processes of exec_command were ended."});
  }
  confinement_.end_leftovers(InitRequest::end_all);
  if (!is_saved_) return;
  // The search must finish even if the run is being stopped.
  const os::TimeLimitPause pause;
  std::ranges::move(put_back(false, has_acted), std::back_inserter(untold_));
  exposed_.clear();
  is_saved_ = false;
}

std::vector<Reverted> Guard::put_back(bool only_compares, bool has_acted) {
  Displacer displacer(data_, only_compares);
  snapshot_->restore(displacer);
  for (const Path& path : new_protected_paths()) {
    displacer.attempt(path, [&] {
      const os::Fd parent = os::open_without_links(path.parent_path());
      displacer.report(path, "was removed", displacer.displace({parent.get(), path.filename(), path}));
    });
  }
  if (only_compares && !has_acted) return std::move(displacer.reverted);
  do {
    has_acted ? workspace_.secrets().adopt_changes() : workspace_.secrets().search_again();
  } while (!only_compares && unlock_unlistable(workspace_, places_));
  for (const Path& repository : find_new_repositories(workspace_, places_, guarded_.repositories)) {
    disarm_repository(repository, places_, displacer);
    made_by_commands_.insert(repository);
  }
  return std::move(displacer.reverted);
}

/// The watcher pauses while a command runs: its orphans may still be working, and its end triggers a clean-up
/// anyway.
void Guard::watch() {
  const auto is_on_duty = [this] { return !background_.empty() && !has_commands(); };
  while (os::wait_until(is_on_duty, os::Deadline::never())) {
    os::wait_until([&] { return !is_on_duty() || std::ranges::any_of(background_, is_over); },
                   os::Deadline::after(time_between_comparisons));
    if (is_on_duty()) clean_up(false);
  }
}

}  // namespace zero::sandbox
