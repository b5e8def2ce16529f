#pragma once

#include "protocol/event.hpp"
#include "session/log.hpp"
#include "tools/context.hpp"
#include "undo/file_stats.hpp"
#include "undo/witness.hpp"

namespace zero::undo {

/// Keeps what is needed to undo a run: a checkpoint before each write of a file tool, a snapshot before the
/// first command that may write, and the changes at the end. It must hear each event before the log does. If
/// it can't write, the run stops.
class Tracker : public EventSink {
 public:
  Tracker(session::Log& log, tools::Context& context, config::Folders folders, bool commands_write,
          EventSink& events);
  Tracker(const Tracker&) = delete;
  Tracker& operator=(const Tracker&) = delete;
  ~Tracker() override;

  /// Whether any process lives on between calls.
  std::function<bool()> processes_run = [] { return false; };

  void emit(const Event& event) override;
  /// Call it before anything runs that may write. The shell does, through the Context.
  void before_command();
  /// The net changes that this run has made so far, by tools and commands. Call it between tool calls, or
  /// before the run ends. It reads nothing if the run has not written.
  std::vector<FileStat> changed_files();

 private:
  void record_changes();
  void note_processes();
  void checkpoint(const std::vector<const tools::FileChange*>& files);
  void record_displaced(const Path& path, const Path& copy);

  session::Log& log_;
  tools::Context& context_;
  workspace::Workspace& workspace_;
  config::Folders folders_;
  bool commands_write_;
  bool is_sandboxed_ = false;
  EventSink& events_;
  std::string tool_;
  int64_t run_start_ = 0;  ///< the last record before this run
  bool has_written_ = false;
  bool checkpointed_ = false;
  bool processes_noted_ = false;
  std::optional<Witness> witness_;  ///< from the snapshot on
};

}  // namespace zero::undo
