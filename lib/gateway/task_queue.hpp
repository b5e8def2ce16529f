#pragma once

#include <list>

#include "base/backoff.hpp"
#include "base/path.hpp"
#include "config/settings.hpp"
#include "gateway/reply.hpp"
#include "os/clock.hpp"

namespace zero::gateway {

/// A task from when it is stored until its result is delivered or given up.
struct QueuedTask {
  GatewayTask task;
  os::Time received = os::now();
  std::string lease;
  int64_t runs = 0;        ///< how often an agent was started for it
  int64_t log_offset = 0;  ///< where its session's log ended before the first
  std::optional<TaskReply> reply;
  int64_t failed_sends = 0;
  os::Time first_send;
  os::Time next_send;

  // The rest is not stored, so after a restart each open task is acked again.
  enum class Ack { untried, owed, done };
  Ack ack = Ack::untried;
  Backoff ack_backoff{1s, 1min};
  os::Deadline next_ack = os::Deadline::after(0ms);
  bool is_echo = false;  ///< a finished task that was served again

  /// For logs. An id is the gateway's text, and may be anything.
  std::string label() const;
};

/// The tasks and results on disk. Only the holder of the bridge's lock may have one.
class TaskQueue {
 public:
  static constexpr size_t most_open = 1000;

  /// Takes up what the last bridge left open.
  TaskQueue(Path directory, const mask::Masker& masker, config::Warn log);

  /// Oldest first.
  std::list<QueuedTask>& open() { return open_; }
  QueuedTask* find(std::string_view id);

  /// Once this returns the task is durable. One that was served before is only to be acked again.
  /// Returns whether it is new.
  bool admit(const GatewayTask& task, const std::string& lease);
  void save(const QueuedTask& entry) const;
  void write_result(const std::string& id, std::string_view text) const;
  /// Gives a reply to each entry whose result file is ready.
  void gather_results();

  enum class Fate { delivered, undelivered };
  void close(const QueuedTask& entry, Fate fate);
  /// Now and then, removes all but the ids of the tasks that were closed long ago.
  void prune_if_due();

 private:
  void take_up(const std::string& id);
  bool reopen_undelivered(const std::string& id, const std::string& lease);
  void store(const QueuedTask& entry) const;
  void archive(const std::string& id, Fate fate) const;
  void prune(const Strings& ids) const;
  bool is_finished(const std::string& id) const;
  Path pruned_ids() const { return directory_ / "state/pruned-ids-v1"; }
  Path record(const std::string& id) const { return directory_ / "state/open" / (id + ".json"); }
  Path finished_record(const std::string& id) const { return directory_ / "state/finished" / (id + ".json"); }
  Path task_file(const std::string& id) const { return directory_ / "tasks" / (id + ".txt"); }
  Path staged_task_file(const std::string& id) const { return directory_ / "state/open" / (id + ".task"); }
  Path result_file(const std::string& id) const { return directory_ / "results" / (id + ".txt"); }

  Path directory_;
  const mask::Masker& masker_;
  config::Warn log_;
  std::list<QueuedTask> open_;
  os::Deadline next_pruning_ = os::Deadline::after(0ms);
};

/// How many tasks are open, and how many results were given up. It only reads.
struct QueueCounts {
  size_t open = 0;
  size_t undelivered = 0;
};
QueueCounts backlog_in(const Path& directory);

}  // namespace zero::gateway
