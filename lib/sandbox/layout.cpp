#include "sandbox/layout.hpp"

#include <fcntl.h>
#include <linux/openat2.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>

#include "sandbox/stand_ins.hpp"

namespace zero::sandbox {
namespace {

using workspace::Stock;
using workspace::Workspace;

os::Stat status_or_zeros(const Path& path) {
  os::Stat status{};
  lstat(path.c_str(), &status);
  return status;
}

void place_roots(Places& places, Level level, Workspace& workspace) {
  for (const workspace::Root& root : workspace.roots()) {
    // Only the workspace itself may lie in a secret folder: --add-dir ~/.ssh opens nothing.
    const bool secret = !is_within(root.path, workspace.folder()) &&
                        workspace::secrecy_of_path(root.path.native(), true) == workspace::Secrecy::secret;
    if (secret) {
      places[root.path] = Treatment::hidden;
    } else if (level >= Level::low && root.access == workspace::Access::write) {
      places[root.path] = Treatment::writable;
    } else {
      places.emplace(root.path, Treatment::readable);
    }
  }
  if (level < Level::low) return;
  for (const Path& folder : workspace.guarded().git_folders) places[folder] = Treatment::writable;
}

/// A folder that is opened to reading takes nothing away from a writable one around it.
void drop_readable_in_writable(Places& places) {
  for (const auto& [path, treatment] : Places(places)) {
    if (treatment != Treatment::writable) continue;
    for (const Path& inner : places.beneath(path, Treatment::readable)) places.erase(inner);
  }
}

std::set<Path> paths_in(const Stock& stock) {
  std::set<Path> paths = stock.folders;
  paths.insert(stock.files.begin(), stock.files.end());
  paths.insert(stock.aliases.begin(), stock.aliases.end());
  return paths;
}

/// Each stock knows the hard links only among the folders that it walked. Few secrets have any.
std::set<Path> links_into_roots(Workspace& workspace) {
  workspace::StockRequest request{.skipped = workspace.secrets().allowed()};
  for (const Path& file : workspace.secrets().elsewhere().files) {
    if (status_or_zeros(file).st_nlink > 1) request.secrets.push_back(file);
  }
  if (request.secrets.empty()) return {};
  for (const workspace::Root& root : workspace.roots()) request.roots.push_back(root.path);
  request.skipped.insert({"/proc", "/sys", "/dev"});
  return take_stock(request).aliases;
}

void hide_secrets(Layout& layout, Workspace& workspace) {
  workspace::Secrets& secrets = workspace.secrets();
  std::set<Path> foreign = paths_in(secrets.elsewhere());
  for (const Path& own : secrets.own_folders()) {
    // It must exist to be hidden, or a command could make it and fill it.
    if (layout.places.treatment_of(own) == Treatment::writable) os::make_private_folder(own);
    if (S_ISDIR(status_or_zeros(own).st_mode)) foreign.insert(own);
  }
  layout.workspace_secrets = paths_in(secrets.in_roots());
  layout.workspace_secrets.merge(links_into_roots(workspace));
  std::erase_if(layout.workspace_secrets, [&](const Path& path) { return foreign.contains(path); });
  for (const std::set<Path>* paths : {&foreign, &layout.workspace_secrets}) {
    for (const Path& path : *paths) layout.places[path] = Treatment::hidden;
  }
  for (const Stock* stock : {&secrets.in_roots(), &secrets.elsewhere()}) {
    for (const auto& [id, sighting] : stock->ids) layout.secret_ids.insert(id);
  }
  for (const Path& file : secrets.allowed()) {
    const os::Stat status = status_or_zeros(file);
    if (status.st_mode == 0) continue;
    layout.secret_ids.erase(os::FileId(status));
    if (layout.places.treatment_of(file) == Treatment::hidden) layout.places[file] = Treatment::readable;
  }
}

/// Within one mount, files can be renamed and linked; so no place gets a mount that it doesn't need.
void drop_redundant(Places& places) {
  for (auto place = places.begin(); place != places.end();) {
    const bool redundant = place->second != Treatment::readable && place->first.has_relative_path() &&
                           places.treatment_of(place->first.parent_path()) == place->second;
    place = redundant ? places.erase(place) : std::next(place);
  }
}

std::set<Path> writable_among(const std::set<Path>& paths, const Places& places) {
  std::set<Path> writable;
  for (const Path& path : paths) {
    const bool holds_a_root = places.contains(path) || !places.beneath(path, Treatment::writable).empty();
    if (holds_a_root || is_within(path, "/dev")) continue;  // core.hooksPath is often /dev/null
    if (places.treatment_of(path) == Treatment::writable) writable.insert(path);
  }
  return writable;
}

bool tmp_is_spare(Workspace& workspace, const Path& temp) {
  const Path tmp = "/tmp";
  std::vector<Path> needed(workspace.secrets().allowed().begin(), workspace.secrets().allowed().end());
  needed.insert(needed.end(), workspace.guarded().git_folders.begin(), workspace.guarded().git_folders.end());
  needed.push_back(workspace.secrets().home());
  for (const workspace::Root& root : workspace.roots()) {
    if (is_within(tmp, root.path)) return false;
    if (!is_within(root.path, temp)) needed.push_back(root.path);
  }
  return S_ISDIR(status_or_zeros(tmp).st_mode) &&
         std::ranges::none_of(needed, [&](const Path& path) { return is_within(path, tmp); });
}

bool others_secrets_are_known(workspace::Secrets& secrets) {
  const auto is_ours = [](const Path& folder) { return status_or_zeros(folder).st_uid == geteuid(); };
  return std::ranges::all_of(secrets.in_roots().unscanned, is_ours) &&
         std::ranges::all_of(secrets.elsewhere().unscanned, is_ours);
}

Strings warnings_about_owners(const Places& places) {
  Strings warnings;
  for (const auto& [path, treatment] : places) {
    if (geteuid() != 0 || treatment != Treatment::writable) continue;
    const os::Stat status = status_or_zeros(path);
    if (status.st_uid == 0 || (status.st_mode & S_IWOTH) != 0) continue;
    warnings.push_back(concat(path, " belongs to user ", status.st_uid,
                              ", and commands lack root's power over others' files; to let them write there, "
                              "run zero as that user"));
  }
  return warnings;
}

}  // namespace

os::Fd open_place(const Path& path) {
  const open_how how{.flags = O_PATH | O_CLOEXEC, .resolve = RESOLVE_NO_SYMLINKS};
  return os::Fd(static_cast<int>(syscall(SYS_openat2, AT_FDCWD, path.c_str(), &how, sizeof how)));
}

Treatment Places::treatment_of(Path path) const {
  for (;; path = path.parent_path()) {
    if (const auto place = find(path); place != end()) return place->second;
    if (!path.has_relative_path()) return Treatment::readable;
  }
}

std::vector<Path> Places::beneath(const Path& folder, Treatment treatment) const {
  std::vector<Path> paths;
  for (auto place = upper_bound(folder); place != end() && is_within(place->first, folder); ++place) {
    if (place->second == treatment) paths.push_back(place->first);
  }
  return paths;
}

Layout plan_layout(Level level, Workspace& workspace, const Path& temp) {
  Layout layout;
  place_roots(layout.places, level, workspace);
  layout.places[temp] = Treatment::writable;
  drop_readable_in_writable(layout.places);
  hide_secrets(layout, workspace);
  drop_redundant(layout.places);
  layout.guarded = writable_among(workspace.guarded().paths, layout.places);
  // zero writes in the temp folder by name. Guarding a path in it keeps it from being swapped for a link.
  if (!layout.places.contains(temp)) layout.guarded.insert(temp / ".zero");
  layout.tracked_secrets = tracked_secrets(layout, workspace);
  layout.nested_guarded = writable_among(workspace.guarded().nested_paths, layout.places);
  layout.tmp_is_spare = tmp_is_spare(workspace, temp);
  layout.others_secrets_are_known = others_secrets_are_known(workspace.secrets());
  layout.warnings = warnings_about_owners(layout.places);
  return layout;
}

}  // namespace zero::sandbox
