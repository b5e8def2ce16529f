#include "undo/tracker.hpp"

#include <nlohmann/json.hpp>
#include "session/recorder.hpp"
#include "tools/changes.hpp"
#include "undo/conclusion.hpp"
#include "undo/displaced.hpp"
#include "undo/place.hpp"
#include "undo/snapshot.hpp"
#include "undo/timeline.hpp"

namespace zero::undo {
namespace {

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

void add_missing_folders(const Path& file, std::map<Path, Change>& changes) {
  FileState made;
  made.kind = FileState::Kind::folder;
  made.mode = less_umask(ACCESSPERMS);
  for (Path folder = file.parent_path(); folder.has_relative_path() && !Place(folder).state().exists();
       folder = folder.parent_path()) {
    changes[folder] = {folder, FileState(), made};
  }
}

}  // namespace

Tracker::Tracker(session::Log& log, tools::Context& context, config::Folders folders, bool commands_write,
                 EventSink& events)
    : log_(log),
      context_(context),
      workspace_(context.workspace),
      folders_(std::move(folders)),
      commands_write_(commands_write),
      events_(events) {
  context.before_changes = [this](const auto& files) { session::record_or_stop([&] { checkpoint(files); }); };
  context.before_command = [this] { before_command(); };
  context.on_displaced = [this](const Path& path, const Path& copy) {
    session::record_or_stop([&] { record_displaced(path, copy); });
  };
}

Tracker::~Tracker() {
  context_.before_changes = nullptr;
  context_.before_command = nullptr;
  context_.on_displaced = nullptr;
}

void Tracker::emit(const Event& event) {
  if (const auto* run = std::get_if<event::RunStarted>(&event)) {
    is_sandboxed_ = run->sandboxed;
    processes_noted_ = false;
    session::record_or_stop([&] { conclude_late(log_, folders_); });
    run_start_ = log_.summary().events;
    has_written_ = false;
  }
  if (std::holds_alternative<event::MessageAdded>(event) ||
      std::holds_alternative<event::ToolFinished>(event))
    note_processes();
  if (const auto* started = std::get_if<event::ToolStarted>(&event)) {
    tool_ = started->call.name;
    // The shell knows which of its commands may write, and nobody knows that of these.
    if (started->effect > SideEffect::shell) before_command();
  }
  if (std::holds_alternative<event::RunEnded>(event)) record_changes();
}

void Tracker::record_changes() {
  if (!witness_ && !checkpointed_) return;
  session::record_or_stop([&] { conclude(log_, workspace_, is_sandboxed_); });
  witness_.reset();
  checkpointed_ = false;
  has_written_ = true;
}

std::vector<FileStat> Tracker::changed_files() {
  record_changes();
  if (processes_noted_) before_command();
  if (!has_written_) return {};
  return file_stats(log_.folder(), Timeline(log_.folder(), log_.summary()), run_start_);
}

void Tracker::before_command() {
  if (witness_ || !commands_write_) return;
  session::record_or_stop([&] {
    const Snapshot snapshot(log_.folder());
    log_.append("session_snapshot", snapshot.take(workspace_).to_json());
    log_.sync();
    witness_.emplace(snapshot.folder());
  });
}

/// A message or a result precedes each wait, in which a process that lives on may change files.
void Tracker::note_processes() {
  if (!commands_write_ || processes_noted_ == processes_run()) return;
  processes_noted_ = !processes_noted_;
  before_command();
  session::record_or_stop([&] { log_.append("session_processes", {{"running", processes_noted_}}); });
}

void Tracker::checkpoint(const std::vector<const tools::FileChange*>& files) {
  if (std::ranges::all_of(files, [](const auto* file) { return file->location.root->is_temporary; })) return;
  os::make_private_folder(Snapshot(log_.folder()).folder());  // marks the run as unconcluded
  Blobs blobs(log_.folder());
  std::map<Path, Change> by_path;
  Strings names;
  for (const tools::FileChange* file : files) {
    if (file->location.root->is_temporary) continue;
    const Path& path = file->location.path;
    FileState before = file->original ? FileState(file->original->status) : FileState();
    if (file->original) before.blob = blobs.put(file->old_content);
    by_path[path] = {path, before, state_after(*file, blobs)};
    add_missing_folders(path, by_path);
    names.push_back(file->location.shown);
  }
  std::vector<Change> changes;
  changes.reserve(by_path.size());
  for (auto& [path, change] : by_path) changes.push_back(std::move(change));
  blobs.sync();
  const int64_t sequence = log_.append(
      "session_checkpoint", {{"tool", tool_}, {"files", files_json(changes, workspace_.folder())}});
  log_.sync();
  checkpointed_ = true;
  events_.emit(event::Checkpointed{sequence, tool_, std::move(names)});
}

void Tracker::record_displaced(const Path& path, const Path& copy) {
  Blobs blobs(log_.folder());
  const std::vector<Change> changes = displacement_of(path, copy, blobs);
  if (changes.empty()) return;
  blobs.sync();
  log_.append("session_displaced", {{"files", files_json(changes, workspace_.folder())}});
  log_.sync();
}

}  // namespace zero::undo
