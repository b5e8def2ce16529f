#pragma once

#include <list>
#include "protocol/event.hpp"
#include "session/log.hpp"
#include "tools/context.hpp"
#include "undo/conclusion.hpp"
#include "undo/death_stamp.hpp"
#include "undo/file_stats.hpp"
#include "undo/outside_writes.hpp"

namespace zero::undo {

/// Keeps what is needed to undo a run: a checkpoint before each write of a file tool, and a snapshot before
/// each command that may write, with the changes after it. While a process lives on, commands share a
/// snapshot. It must hear each event before the log does. If it can't write, the run stops.
class Tracker : public EventSink {
 public:
  Tracker(session::Log& log, tools::Context& context, config::Directories directories, bool commands_write,
          EventSink& events);
  Tracker(const Tracker&) = delete;
  Tracker& operator=(const Tracker&) = delete;
  ~Tracker() override;

  void emit(const Event& event) override;
  /// Call it before anything runs that may write. The shell does, through the Context.
  void before_command();
  /// The net changes that this run has made so far, by tools and commands. Call it between tool calls, or
  /// before the run ends. It reads nothing if the run has not written.
  std::vector<FileStat> changed_files();

 private:
  void begin_call(const event::ToolStarted& started);
  void cover(const Footprint& footprint, std::list<Announcement>& announcements);
  void settle();
  void record_changes();
  void checkpoint(const std::vector<const tools::FileChange*>& files);
  void record_displaced(const Path& path, const Path& copy);

  session::Log& log_;
  tools::Context& context_;
  workspace::Workspace& workspace_;
  config::Directories directories_;
  bool commands_write_;
  bool is_sandboxed_ = false;
  EventSink& events_;
  std::string tool_;
  int64_t run_start_ = 0;  ///< the last record before this run
  bool has_written_ = false;
  int64_t last_checkpoint_ = 0;
  bool processes_noted_ = false;
  std::set<Path> too_large_roots_;
  Conclusion conclusion_{log_};
  // These last until the end of a call.
  Footprint footprint_;
  bool only_reads_ = false;
  bool may_outlast_call_ = false;
  std::list<Announcement> of_call_;
  // These last from a snapshot to its comparison.
  std::list<Announcement> of_processes_;
  os::Time snapshot_time_;
  OutsideWrites outside_writes_;
  std::optional<DeathStamp> death_stamp_;
};

}  // namespace zero::undo
