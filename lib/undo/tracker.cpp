#include "undo/tracker.hpp"

#include <nlohmann/json.hpp>
#include "os/signals.hpp"
#include "session/recorder.hpp"
#include "tools/builtin.hpp"
#include "tools/changes.hpp"
#include "undo/anchored_path.hpp"
#include "undo/disk.hpp"
#include "undo/displaced.hpp"
#include "undo/timeline.hpp"

namespace zero::undo {
namespace {

constexpr size_t most_lasting_announcements = 64;

std::vector<Path> writable_roots(const workspace::Workspace& workspace) {
  std::vector<Path> roots;
  for (const workspace::Root& root : workspace.roots()) {
    if (root.access == workspace::Access::write) roots.push_back(root.path);
  }
  return roots;
}

mode_t less_umask(mode_t mode) {
  const mode_t mask = umask(0);
  umask(mask);
  return mode & ~mask;
}

FileState state_after(const tools::FileChange& file, Blobs& blobs) {
  FileState state;
  if (!file.content) return state;
  state.kind = FileState::Kind::file;
  state.mode = file.inherits() ? file.mode() & ALLPERMS : less_umask(file.mode());
  state.size = std::ssize(*file.content);
  state.blob = blobs.put(*file.content);
  return state;
}

void add_missing_directories(const Path& file, std::map<Path, Change>& changes) {
  FileState made;
  made.kind = FileState::Kind::directory;
  made.mode = less_umask(ACCESSPERMS);
  for (Path directory = file.parent_path();
       directory.has_relative_path() && !AnchoredPath(directory).state().exists();
       directory = directory.parent_path()) {
    changes[directory] = {directory, FileState(), made};
  }
}

}  // namespace

Tracker::Tracker(session::Log& log, tools::Context& context, config::Directories directories,
                 bool commands_write, EventSink& events)
    : log_(log),
      context_(context),
      workspace_(context.workspace),
      directories_(std::move(directories)),
      commands_write_(commands_write),
      events_(events) {
  context.before_changes = [this](const auto& files) { session::record_or_stop([&] { checkpoint(files); }); };
  context.on_changes_dropped = [this] {
    const int64_t sequence = std::exchange(last_checkpoint_, 0);
    if (sequence > 0)
      session::record_or_stop([&] { log_.append("session_checkpoint_dropped", {{"sequence", sequence}}); });
  };
  context.on_sandboxed = [this](const broker::NameChanges& names, bool has_own_mounts) {
    // In a longer window our file tools, hooks and specialists write from outside the sandbox too.
    if (death_stamp_ && of_processes_.empty())
      outside_writes_.watch(names, has_own_mounts ? writable_roots(workspace_) : std::vector<Path>());
  };
  context.before_hook = [this] { cover({}, of_call_); };
  context.before_command = [this] { before_command(); };
  context.on_displaced = [this](const Path& path, const Path& copy) {
    session::record_or_stop([&] { record_displaced(path, copy); });
  };
}

Tracker::~Tracker() {
  context_.before_changes = nullptr;
  context_.on_changes_dropped = nullptr;
  context_.on_sandboxed = nullptr;
  context_.before_hook = nullptr;
  context_.before_command = nullptr;
  context_.on_displaced = nullptr;
}

void Tracker::emit(const Event& event) {
  if (const auto* run = std::get_if<event::RunStarted>(&event)) {
    is_sandboxed_ = run->sandboxed;
    processes_noted_ = false;
    session::record_or_stop([&] { conclude_late(log_, directories_); });
    run_start_ = log_.summary().events;
    has_written_ = false;
  }
  if (const auto* started = std::get_if<event::ToolStarted>(&event)) begin_call(*started);
  if (std::holds_alternative<event::MessageAdded>(event) ||
      std::holds_alternative<event::ToolFinished>(event) || std::holds_alternative<event::Checked>(event))
    settle();
  if (std::holds_alternative<event::RunEnded>(event) && has_written_) record_changes();
}

void Tracker::begin_call(const event::ToolStarted& started) {
  tool_ = started.call.name;
  may_outlast_call_ = started.effect == SideEffect::shell && tool_ != "bash";
  footprint_ = {};
  last_checkpoint_ = 0;
  if (!commands_write_) return;
  if (tools::reaches_shell(tool_)) {
    const Json arguments = json::parse_or_null(started.call.arguments);
    const std::string script = tools::script_of(tool_, arguments);
    // The shell gets the real value in place of a mask, and that may be part of a path.
    if (!script.empty() && !contains(script, mask::placeholder))
      footprint_ =
          Footprint::of_script(script, workspace_.directory() / tools::directory_of_script(arguments));
    only_reads_ = !may_outlast_call_ && footprint_.is_empty();
    if (tool_ == "write_stdin" && death_stamp_ && !script.empty()) before_command();
  } else if (started.effect == SideEffect::shell) {
    footprint_.is_complete = true;  // a specialist announces its own writes
  } else if (started.effect > SideEffect::shell && !is_one_of(tool_, "web_fetch web_search")) {
    // The shell knows which of its commands may write, but any of these tools might.
    before_command();
  }
}

void Tracker::before_command() {
  if (only_reads_) return;
  // Each announcement holds a descriptor, so the last that we can afford stands for all later processes.
  if (may_outlast_call_ && of_processes_.size() == most_lasting_announcements) cover({}, of_processes_);
  cover(footprint_,
        may_outlast_call_ && of_processes_.size() < most_lasting_announcements ? of_processes_ : of_call_);
}

void Tracker::cover(const Footprint& footprint, std::list<Announcement>& announcements) {
  if (!commands_write_) return;
  session::record_or_stop([&] {
    // This also gives an end to the activities of killed runs, which would else seem to overlap ours.
    if (!death_stamp_) forget_activities(shared_directory_for(log_.directory()));
    announcements.emplace_back(log_, writable_roots(workspace_), footprint);
    has_written_ = true;
    if (death_stamp_) return;
    const Snapshot snapshot(log_.directory());
    const Coverage coverage = snapshot.take(workspace_, context_.masker, too_large_roots_);
    snapshot_time_ = coverage.started;
    death_stamp_.emplace(snapshot.directory());
    log_.append("session_snapshot", coverage.to_json());
    log_.sync();
  });
}

/// Ends a call or a check. During the wait that may follow, only a background process can change files for
/// this run.
void Tracker::settle() {
  footprint_ = {};
  only_reads_ = may_outlast_call_ = false;
  const bool has_processes = commands_write_ && context_.processes_run && context_.processes_run();
  const bool has_specialists = context_.specialists_run && context_.specialists_run();
  if (has_processes != processes_noted_) {
    processes_noted_ = has_processes;
    session::record_or_stop([&] { log_.append("session_processes", {{"running", has_processes}}); });
  }
  if (death_stamp_ && !has_processes && !has_specialists) {
    const os::TimeLimitPause pause;  // or else the time limit could cost a finished call its result
    record_changes();
  }
  if (!death_stamp_ && (has_processes || has_specialists))
    cover({.is_complete = !has_processes}, of_processes_);
  of_call_.clear();
}

void Tracker::record_changes() {
  session::record_or_stop([&] {
    const bool commands_have_ended = of_processes_.empty();
    conclusion_.record(workspace_, is_sandboxed_, [&](const Change& change) {
      return commands_have_ended && outside_writes_.includes(change, snapshot_time_);
    });
    outside_writes_.stop();
    death_stamp_.reset();
    of_call_.clear();
    of_processes_.clear();
    forget_activities(shared_directory_for(log_.directory()));
  });
}

std::vector<FileStat> Tracker::changed_files() {
  if (!has_written_) return {};
  if (death_stamp_) record_changes();
  settle();
  return file_stats(log_.directory(), Timeline(log_.directory(), log_.summary()), run_start_);
}

void Tracker::checkpoint(const std::vector<const tools::FileChange*>& files) {
  if (std::ranges::all_of(files, [](const auto* file) { return file->location.root->is_temporary; })) return;
  os::make_private_directory(Snapshot(log_.directory()).directory());  // marks the run as unconcluded
  has_written_ = true;
  Blobs blobs(log_.directory());
  std::map<Path, Change> by_path;
  Strings names;
  Footprint footprint{.is_complete = true};
  for (const tools::FileChange* file : files) {
    if (file->location.root->is_temporary) continue;
    const Path& path = file->location.path;
    FileState before = file->original ? FileState(file->original->status) : FileState();
    if (file->original) before.blob = blobs.put(file->old_content);
    by_path[path] = {path, before, state_after(*file, blobs)};
    footprint.paths.insert(path);
    add_missing_directories(path, by_path);
    names.push_back(file->location.shown);
  }
  std::vector<Change> changes;
  changes.reserve(by_path.size());
  for (auto& [path, change] : by_path) changes.push_back(std::move(change));
  if (death_stamp_) {
    // A background process may have made the change that the tool has found.
    const Attribution attribution(log_.directory(), {snapshot_time_, os::now()});
    for (Change& change : changes)
      change.by = attribution.author_of({change.path, std::nullopt, change.before});
  }
  of_call_.emplace_back(log_, std::vector<Path>(), footprint);
  blobs.sync();
  last_checkpoint_ = log_.append("session_checkpoint",
                                 {{"tool", tool_}, {"files", files_json(changes, workspace_.directory())}});
  log_.sync();
  events_.emit(event::Checkpointed{last_checkpoint_, tool_, std::move(names)});
}

void Tracker::record_displaced(const Path& path, const Path& copy) {
  Blobs blobs(log_.directory());
  const std::vector<Change> changes = displacement_of(path, copy, blobs);
  if (changes.empty()) return;
  blobs.sync();
  log_.append("session_displaced", {{"files", files_json(changes, workspace_.directory())}});
  log_.sync();
}

}  // namespace zero::undo
