#include "undo/conclusion.hpp"

#include <unistd.h>
#include <nlohmann/json.hpp>
#include "os/atomic_file.hpp"
#include "undo/anchored_path.hpp"
#include "undo/death_stamp.hpp"
#include "undo/garbage.hpp"

namespace zero::undo {
namespace {

/// What a run stored and was killed before it could record. A damaged record may have named any blob.
void remove_unrecorded_blobs(const Path& session_directory) {
  std::set<std::string> recorded;
  session::RecordReader reader(session_directory);
  reader.read([&](const session::Record& record) {
    for (const Json& file : json::items(record.payload, "files"))
      recorded.insert({json::text(file, "blob"), json::text(json::member(file, "after"), "blob")});
  });
  if (reader.damage().empty()) Blobs(session_directory).keep_only(recorded);
}

/// Whether it is the file that our own output goes to, as with `zero exec >log`.
bool is_own_output(const Path& path) {
  os::Stat file{};
  os::Stat output{};
  const auto is_at = [&](int fd) {
    return fstat(fd, &output) == 0 && os::FileId(output) == os::FileId(file);
  };
  return lstat(path.c_str(), &file) == 0 && (is_at(STDOUT_FILENO) || is_at(STDERR_FILENO));
}

/// Where each HEAD that has moved stood before.
Json moved_heads(const Coverage& coverage, const Path& session_directory, const CommandWindow& window) {
  Json moved = Json::array();
  for (const Head& before : coverage.heads) {
    if (const Head after = Head::of(before.checkout); after != before)
      moved.push_back({{"before", before.to_json()}, {"after", after.to_json()}});
  }
  return moved.empty() || Attribution(session_directory, window).ran_unknown_program() ? moved
                                                                                       : Json::array();
}

}  // namespace

void Conclusion::catch_up() {
  reader_.read([this](const session::Record& record) { take(record); });
}

void Conclusion::take(const session::Record& record) {
  last_record_ = os::parse_rfc3339(record.created_at).value_or(last_record_);
  if (record.type == "run_start") {
    directory_ = json::text(record.payload, "cwd");
    written_.clear();
    allowance_ = {};
  }
  if (record.type == "run_start" || record.type == "session_changes") {
    pending_.clear();
    coverage_.reset();
  }
  if (record.type == "session_snapshot") coverage_ = Coverage::from_json(record.payload);
  if (record.type != "session_checkpoint") return;
  for (const Change& change : changes_in(record.payload, directory_)) {
    written_[change.path] = !change.after || change.after->exists();
    if (coverage_) pending_.insert(change.path);
  }
}

/// What a killed write left beside its target. Anything staged later, or under a lock, is another run's.
void Conclusion::remove_staged_files() const {
  std::set<Path> directories;
  for (const auto& [path, exists] : written_) directories.insert(path.parent_path());
  for (const Path& directory : directories) {
    std::error_code gone;
    for (const auto& entry : std::filesystem::directory_iterator(directory, gone)) {
      if (!entry.path().filename().native().starts_with(os::AtomicFile::staged_prefix)) continue;
      if (const AnchoredPath staged(entry.path());
          staged.state().changed_at < last_record_ + 1min && !os::Lock::is_held(directory))
        staged.remove();
    }
  }
}

/// Those that a command may have changed, since a file tool's write covers a file even where no snapshot
/// does.
std::set<Path> Conclusion::written_files(os::Time since) const {
  std::set<Path> files = pending_;
  for (const auto& [path, existed] : written_) {
    os::Stat status{};
    const bool exists = lstat(path.c_str(), &status) == 0;
    if (exists != existed ||
        (exists && !S_ISDIR(status.st_mode) && FileState(status).changed_at + file_clock_lag >= since))
      files.insert(path);
  }
  return files;
}

void Conclusion::record_changes(workspace::Workspace* workspace, CommandWindow window,
                                const workspace::Guarded& guarded) {
  const Snapshot snapshot(log_.directory());
  if (coverage_) {
    window.from = coverage_->started;
    Blobs blobs(log_.directory());
    Comparison comparison(snapshot.directory(), window, written_files(window.from), blobs, allowance_);
    const Strings gaps = snapshot.compare(*coverage_, comparison);
    std::vector<Change> changes = std::move(comparison).finish(workspace);
    std::erase_if(changes, [&](const Change& change) {
      return (guarded.covers(change.path) && !guarded.server_lists.contains(change.path)) ||
             is_own_output(change.path);
    });
    Json payload{{"endedAt", os::rfc3339(window.until)}};
    for (const Change& change : changes) {
      if (!change.after) payload["byOthers"].push_back(storable(shown(change.path, directory_)));
    }
    std::erase_if(changes, [](const Change& change) { return !change.after; });
    payload["files"] = files_json(changes, directory_);
    if (!gaps.empty()) payload["gaps"] = gaps;
    if (Json heads = moved_heads(*coverage_, log_.directory(), window); !heads.empty())
      payload["heads"] = std::move(heads);
    blobs.sync();
    log_.append("session_changes", std::move(payload));
    log_.sync();
  }
  snapshot.discard(coverage_.value_or(Coverage()));
}

void Conclusion::record(workspace::Workspace& workspace, bool was_sandboxed,
                        std::function<bool(const Change&)> was_written_outside) {
  catch_up();
  const os::Time until = os::now();
  // The sandbox has undone what commands did to guarded paths, so a change that is left there is the user's.
  // A nested repository is an exception, since it may be deleted whole.
  workspace::Guarded guarded = was_sandboxed && coverage_ ? workspace.guarded() : workspace::Guarded();
  guarded.nested_paths.clear();
  record_changes(&workspace, {.until = until, .was_written_outside = std::move(was_written_outside)},
                 guarded);
}

void Conclusion::record_late(const config::Directories& directories) {
  catch_up();
  remove_staged_files();
  remove_unrecorded_blobs(log_.directory());
  const Snapshot snapshot(log_.directory());
  std::vector<Path> roots = coverage_ ? snapshot.roots(*coverage_) : std::vector<Path>();
  std::erase_if(roots, [](const Path& root) {
    std::error_code gone;
    return !std::filesystem::is_directory(root, gone);
  });
  std::optional<workspace::Workspace> workspace;
  if (!roots.empty())
    workspace.emplace(workspace::Bounds{roots[0], {roots.begin() + 1, roots.end()}}, directories);
  const std::optional<os::Time> death = DeathStamp::time_of_death(snapshot.directory());
  record_changes(
      workspace ? &*workspace : nullptr,
      {.until = std::max(last_record_, death.value_or(os::Time())), .is_end_known = death.has_value()}, {});
  // The run may have pinned a manifest that it never recorded.
  collect_garbage(directories.data);
}

bool is_unconcluded(const Path& session_directory) {
  return Snapshot(session_directory).exists();
}

void conclude_late(session::Log& log, const config::Directories& directories) {
  if (is_unconcluded(log.directory())) Conclusion(log).record_late(directories);
}

}  // namespace zero::undo
