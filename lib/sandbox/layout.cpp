#include "sandbox/layout.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

#include "os/file.hpp"
#include "sandbox/closed_proc.hpp"
#include "sandbox/landlock.hpp"
#include "workspace/secret_names.hpp"

namespace zero::sandbox {
namespace {

using workspace::Workspace;

os::Stat status_or_zeros(const Path& path) {
  os::Stat status{};
  lstat(path.c_str(), &status);
  return status;
}

void place_roots(PathTreatments& places, Level level, Workspace& workspace,
                 const workspace::Guarded& guarded) {
  for (const workspace::Root& root : workspace.roots()) {
    // Only the workspace itself may lie among credentials: --add-dir ~/.ssh opens nothing.
    const bool is_credentials = !is_within(root.path, workspace.directory()) &&
                                !workspace.secrets().is_allowed(root.path) &&
                                workspace::is_in_credential_directory(root.path.native());
    if (level >= Level::low && root.access == workspace::Access::write && !is_credentials) {
      places[root.path] = Treatment::writable;
    } else {
      places.emplace(root.path, Treatment::readable);
    }
  }
  if (level < Level::low) return;
  for (const Path& directory : guarded.git_directories) places[directory] = Treatment::writable;
}

/// A directory that is opened to reading takes nothing away from a writable one around it.
void drop_readable_in_writable(PathTreatments& places) {
  for (const auto& [path, treatment] : PathTreatments(places)) {
    if (treatment != Treatment::writable) continue;
    for (const Path& inner : places.beneath(path, Treatment::readable)) places.erase(inner);
  }
}

void place_closed(PathTreatments& places, Workspace& workspace) {
  const workspace::HiddenPaths& hidden = workspace.secrets().hidden();
  const std::vector<Path>& own = workspace.secrets().own_directories();
  for (const Path& path : hidden.closed) {
    const bool is_ours = std::ranges::count(own, path) > 0;
    // It must exist to be hidden, or a command could make it and fill it.
    if (is_ours && places.is_writable(path)) os::make_private_directory(path);
    // A root that lies inside one of the host's secret directories opens nothing, unless it is the workspace.
    std::erase_if(places, [&](const auto& place) {
      return !is_ours && is_within(place.first, path) && !is_within(place.first, workspace.directory());
    });
    if (status_or_zeros(path).st_mode != 0) places[path] = Treatment::hidden;
  }
  for (const Path& path : hidden.opened) places.emplace(path, Treatment::readable);
}

/// Within one mount, files can be renamed and linked; so no place gets a mount that it doesn't need.
void drop_redundant(PathTreatments& places) {
  for (auto place = places.begin(); place != places.end();) {
    const bool redundant = place->second != Treatment::readable && place->first.has_relative_path() &&
                           places.treatment_of(place->first.parent_path()) == place->second;
    place = redundant ? places.erase(place) : std::next(place);
  }
}

/// Keeps the overlay off each entry of /tmp under which the workspace or the like lies, so that a write
/// beside it fails as it would elsewhere. Returns false if /tmp itself is such a place.
bool keep_needed_in_tmp(PathTreatments& places, const Path& home, const Path& temp) {
  const Path tmp = "/tmp";
  std::vector<Path> needed{home};
  for (const auto& [path, treatment] : places) {
    if (treatment != Treatment::hidden && path != temp) needed.push_back(path);
  }
  const auto holds_tmp = [&](const Path& path) { return !path.empty() && is_within(tmp, path); };
  if (!S_ISDIR(status_or_zeros(tmp).st_mode) || std::any_of(needed.begin() + 1, needed.end(), holds_tmp) ||
      home == tmp)
    return false;
  for (const Path& path : needed) {
    if (is_within(path, tmp))
      places.emplace(tmp / *path.lexically_relative(tmp).begin(), Treatment::readable);
  }
  return true;
}

Strings warnings_about_owners(const PathTreatments& places) {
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

Treatment PathTreatments::treatment_of(Path path) const {
  for (;; path = path.parent_path()) {
    if (const auto place = find(path); place != end()) return place->second;
    if (!path.has_relative_path()) return Treatment::readable;
  }
}

std::vector<Path> PathTreatments::beneath(const Path& directory, Treatment treatment) const {
  std::vector<Path> paths;
  for (auto place = upper_bound(directory); place != end() && is_within(place->first, directory); ++place) {
    if (place->second == treatment) paths.push_back(place->first);
  }
  return paths;
}

bool Layout::is_in_private_tmp(const Path& path) const {
  const Path tmp = "/tmp";
  if (private_tmp.empty() || !is_within(path, tmp)) return false;
  const Path top = tmp / *path.lexically_relative(tmp).begin();
  return path == tmp || (!places.contains(top) && top != other_runs);
}

std::set<Path> writable_among(const std::set<Path>& paths, const PathTreatments& places) {
  std::set<Path> writable;
  for (const Path& path : paths) {
    const bool holds_a_root = places.contains(path) || !places.beneath(path, Treatment::writable).empty();
    if (holds_a_root || is_within(path, "/dev")) continue;  // core.hooksPath is often /dev/null
    if (places.is_writable(path)) writable.insert(path);
  }
  return writable;
}

Layout plan_layout(Level level, bool sees_host, Workspace& workspace, const workspace::Guarded& guarded,
                   os::TempDirectory& temp_directory, const Path& scratch) {
  const Path& temp = temp_directory.path();
  Layout layout{.shared = scratch / "shared",
                .home = workspace.secrets().home(),
                .sees_host = sees_host,
                .has_own_processes = !sees_host || landlock_abi() == 0};
  place_roots(layout.places, level, workspace, guarded);
  layout.places[temp] = Treatment::writable;
  drop_readable_in_writable(layout.places);
  for (const Path& path : workspace.secrets().allowed_paths()) {
    if (is_within(path, "/tmp") && !layout.places.is_writable(path))
      layout.places.emplace(path, Treatment::readable);
  }
  place_closed(layout.places, workspace);
  hide_other_proc_mounts(layout.places);
  for (const char* journal : workspace::journal_directories) {
    if (!sees_host && os::open_without_links(journal)) layout.places.emplace(journal, Treatment::hidden);
  }
  for (const Path& directory : workspace.input_directories()) layout.places[directory] = Treatment::readable;
  drop_redundant(layout.places);
  if (keep_needed_in_tmp(layout.places, layout.home, temp)) layout.private_tmp = scratch / "tmp";
  if (layout.places.contains(temp) && !layout.places.contains(temp_directory.group()))
    layout.other_runs = temp_directory.group();
  layout.sealed = writable_among(guarded.paths, layout.places);
  // A git checkout must be able to replace this file, and replacing it gains no trust.
  std::erase_if(layout.sealed, [&](const Path& path) { return guarded.server_lists.contains(path); });
  // zero writes in the temp directory by name. Guarding a path in it keeps it from being swapped for a link.
  if (!layout.places.contains(temp)) layout.sealed.insert(temp / ".zero");
  for (const auto& [path, stand_in] : workspace.secrets().hidden().stand_ins) {
    if (!workspace::is_candidate_name("", path.filename().native())) layout.pinned.insert(path);
  }
  layout.warnings = warnings_about_owners(layout.places);
  return layout;
}

}  // namespace zero::sandbox
