#include "undo/conclusion.hpp"

#include <nlohmann/json.hpp>
#include "os/atomic_file.hpp"
#include "undo/garbage.hpp"
#include "undo/place.hpp"
#include "undo/snapshot.hpp"
#include "undo/witness.hpp"

namespace zero::undo {
namespace {

/// What the latest run has done to files, of which the outcome is not yet recorded.
struct LooseEnds {
  Path folder;
  std::set<Path> checkpointed;
  std::optional<Coverage> coverage;  ///< if it ran commands
  os::Time last_record;

  explicit LooseEnds(const Path& session_folder) {
    session::RecordReader(session_folder).read([this](const session::Record& record) { take(record); });
  }

  void take(const session::Record& record) {
    last_record = os::parse_rfc3339(record.created_at).value_or(last_record);
    if (record.type == "run_start") folder = json::text(record.payload, "cwd");
    if (record.type == "run_start" || record.type == "session_changes") {
      checkpointed.clear();
      coverage.reset();
    }
    if (record.type == "session_snapshot") coverage = Coverage::from_json(record.payload);
    if (record.type != "session_checkpoint") return;
    for (const Change& change : changes_in(record.payload, folder)) checkpointed.insert(change.path);
  }
};

/// What a killed write left beside its target. Anything staged long after is another run's.
void remove_staged_files(const LooseEnds& ends) {
  std::set<Path> folders;
  for (const Path& path : ends.checkpointed) folders.insert(path.parent_path());
  for (const Path& folder : folders) {
    std::error_code gone;
    for (const auto& entry : std::filesystem::directory_iterator(folder, gone)) {
      if (!entry.path().filename().native().starts_with(os::AtomicFile::staged_prefix)) continue;
      if (const Place staged(entry.path()); staged.state().changed_at < ends.last_record + 1min)
        staged.remove();
    }
  }
}

/// What a run stored and was killed before it could record. A damaged record may have named any blob.
void remove_unrecorded_blobs(const Path& session_folder) {
  std::set<std::string> recorded;
  session::RecordReader reader(session_folder);
  reader.read([&](const session::Record& record) {
    for (const Json& file : json::items(record.payload, "files"))
      recorded.insert({json::text(file, "blob"), json::text(json::member(file, "after"), "blob")});
  });
  if (reader.damage().empty()) Blobs(session_folder).keep_only(recorded);
}

void record_changes(session::Log& log, const LooseEnds& ends, workspace::Workspace* workspace, os::Time ended,
                    const workspace::Guarded& guarded = {}) {
  const Snapshot snapshot(log.folder());
  if (ends.coverage || !ends.checkpointed.empty()) {
    Blobs blobs(log.folder());
    auto [changes, gaps] = snapshot.compare(ends.coverage, workspace, ends.checkpointed, blobs);
    std::erase_if(changes, [&](const Change& change) {
      return guarded.covers(change.path) && !guarded.server_lists.contains(change.path);
    });
    blobs.sync();
    Json payload{{"endedAt", os::rfc3339(ended)}, {"files", files_json(changes, ends.folder)}};
    if (!gaps.empty()) payload["gaps"] = gaps;
    log.append("session_changes", std::move(payload));
    log.sync();
  }
  snapshot.discard(ends.coverage.value_or(Coverage()));
}

}  // namespace

void conclude(session::Log& log, workspace::Workspace& workspace, bool was_sandboxed) {
  // The sandbox has undone what commands did to guarded paths, so a change that is left there is the user's.
  // A nested repository is an exception, since it may be deleted whole.
  workspace::Guarded guarded = was_sandboxed ? workspace.guarded() : workspace::Guarded();
  guarded.nested_paths.clear();
  record_changes(log, LooseEnds(log.folder()), &workspace, os::now(), guarded);
}

bool is_unconcluded(const Path& session_folder) {
  return Snapshot(session_folder).exists();
}

void conclude_late(session::Log& log, const config::Folders& folders) {
  const Snapshot snapshot(log.folder());
  if (!snapshot.exists()) return;
  const LooseEnds ends(log.folder());
  remove_staged_files(ends);
  remove_unrecorded_blobs(log.folder());
  std::vector<Path> roots = ends.coverage ? snapshot.roots(*ends.coverage) : std::vector<Path>();
  std::erase_if(roots, [](const Path& root) {
    std::error_code gone;
    return !std::filesystem::is_directory(root, gone);
  });
  std::optional<workspace::Workspace> workspace;
  if (!roots.empty())
    workspace.emplace(workspace::Bounds{roots[0], {roots.begin() + 1, roots.end()}}, folders);
  const os::Time ended =
      std::max(ends.last_record, Witness::time_of_death(snapshot.folder()).value_or(os::Time()));
  record_changes(log, ends, workspace ? &*workspace : nullptr, ended);
  // The run may have pinned a manifest that it never recorded.
  collect_garbage(folders.data);
}

}  // namespace zero::undo
