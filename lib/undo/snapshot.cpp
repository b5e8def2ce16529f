#include "undo/snapshot.hpp"

#include <fcntl.h>
#include <algorithm>
#include <nlohmann/json.hpp>
#include "os/temp_directory.hpp"
#include "undo/disk.hpp"
#include "undo/garbage.hpp"
#include "undo/old_snapshot.hpp"
#include "undo/store.hpp"
#include "workspace/resolve.hpp"

namespace zero::undo {
namespace {

/// The run that holds a store may have been suspended. A run that has waited this long makes its own.
constexpr Duration store_timeout = 3min;

void note_head(const Path& checkout, Coverage& coverage) {
  if (std::ranges::find(coverage.heads, checkout, &Head::checkout) != coverage.heads.end()) return;
  if (Head head = Head::of(checkout); !head.branch.empty() || !head.commit.empty())
    coverage.heads.push_back(std::move(head));
}

}  // namespace

Json Coverage::to_json() const {
  Json stored = Json::array();
  for (const Root& root : roots) stored.push_back({{"path", storable(root.path)}, {"store", root.store}});
  Json payload{{"startedAt", os::rfc3339(started)}, {"gaps", gaps}, {"roots", stored}};
  for (const Head& head : heads) payload["heads"].push_back(head.to_json());
  return payload;
}

Coverage Coverage::from_json(const Json& payload) {
  Coverage coverage{os::parse_rfc3339(json::text(payload, "startedAt")).value_or(os::Time())};
  for (const Json& head : json::items(payload, "heads")) coverage.heads.push_back(Head::from_json(head));
  for (const Json& root : json::items(payload, "roots")) {
    if (RootStore::is_name(json::text(root, "store")))
      coverage.roots.push_back({from_storable(json::text(root, "path")), json::text(root, "store")});
  }
  for (const Json& gap : json::items(payload, "gaps"))
    coverage.gaps.push_back(gap.is_string() ? gap.get<std::string>() : "");
  return coverage;
}

Snapshot::Snapshot(const Path& session_directory)
    : directory_(session_directory / "snapshot"),
      shared_(shared_directory_for(session_directory)),
      session_(session_directory.filename()) {}

bool Snapshot::exists() const {
  std::error_code absent;
  return std::filesystem::exists(directory_, absent);
}

Coverage Snapshot::take(workspace::Workspace& workspace, const mask::Masker& masker,
                        std::set<Path>& too_large) const {
  os::make_private_directory(directory_);
  // What a killed run has left may be taking the room that this one needs.
  collect_due_garbage(shared_.parent_path());
  Coverage coverage{os::now()};
  for (const workspace::Root& root : workspace.roots()) {
    if (root.access != workspace::Access::write) continue;
    if (const std::optional<Path> checkout = workspace::checkout_top(root.path))
      note_head(*checkout, coverage);
    try {
      if (!too_large.contains(root.path) && cover(workspace, masker, root.path, coverage)) continue;
      too_large.insert(root.path);
      coverage.gaps.push_back(concat(root.path, " has too many files for a snapshot"));
    } catch (const SystemError& error) {
      if (!is_out_of_room(error)) throw;
      coverage.gaps.push_back(concat("the disk was too full for a snapshot of ", root.path));
    }
  }
  return coverage;
}

bool Snapshot::cover(workspace::Workspace& workspace, const mask::Masker& masker, const Path& root,
                     Coverage& coverage) const {
  RootStore store(shared_, RootStore::name_for(root));
  std::optional<os::Lock> lock = store.lock(os::Deadline::after(store_timeout));
  for (int attempt = 0; !lock; ++attempt) {
    store = RootStore(shared_, RootStore::name_for(root, concat(session_, ':', attempt)));
    lock = store.lock(os::Deadline::after(1s));
  }
  const auto tidy = [&] {
    if (store.is_untidy()) store.tidy();
  };
  std::optional<std::vector<Path>> checkouts;
  try {
    checkouts = store.pin_present_state(workspace, masker, root, directory_);
  } catch (const Failure&) {
    tidy();
    throw;
  }
  tidy();
  if (!checkouts) return false;
  coverage.roots.push_back({root, store.name()});
  for (const Path& checkout : *checkouts) note_head(checkout, coverage);
  return true;
}

std::vector<Path> Snapshot::roots(const Coverage& coverage) const {
  std::vector<Path> roots;
  for (const RootBaseline& baseline : read_old_snapshot(directory_)) roots.push_back(baseline.manifest.root);
  for (const Coverage::Root& root : coverage.roots) roots.push_back(root.path);
  return roots;
}

Strings Snapshot::compare(const Coverage& coverage, Comparison& comparison) const {
  for (RootBaseline& baseline : read_old_snapshot(directory_)) comparison.add_root(std::move(baseline));
  Strings gaps;
  for (const Coverage::Root& root : coverage.roots) {
    const RootStore store(shared_, root.store);
    std::optional<TreeManifest> manifest = store.pinned_by(session_);
    if (manifest && manifest->root == root.path) {
      comparison.add_root({std::move(*manifest),
                           [&](const ManifestEntry& entry) { return store.copies().open(entry.copy()); }});
    } else {
      gaps.push_back(concat("the snapshot of ", root.path, " is missing or damaged"));
    }
  }
  return gaps;
}

void Snapshot::discard(const Coverage& coverage) const {
  for (const Coverage::Root& root : coverage.roots) RootStore(shared_, root.store).unpin(session_);
  os::remove_tree(AT_FDCWD, directory_.c_str());
  collect_due_garbage(shared_.parent_path());
}

}  // namespace zero::undo
