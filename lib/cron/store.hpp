#pragma once

#include <functional>
#include <set>

#include "base/path.hpp"
#include "cron/job.hpp"
#include "os/lock.hpp"

namespace zero::cron {

/// The jobs in $DATA/cron, a directory for each. Files are replaced whole, so reading takes no lock.
class JobStore {
 public:
  static constexpr const char* tick_file = "last-tick";

  /// Throws if the environment names no home.
  explicit JobStore(const os::Environment& environment);

  const Path& directory() const { return directory_; }
  Path directory_of(const std::string& id) const { return directory_ / id; }
  Path scheduler_lock() const { return directory_ / "scheduler.lock"; }

  /// Nothing if there is no such job. A broken one is an Error (Exit::setup) that names its file.
  std::optional<Job> find(const std::string& id) const;
  /// The id of the job with this id or name, or an Error with Exit::usage.
  std::string resolve(const std::string& label) const;
  /// Ids and names, each with its id.
  std::map<std::string, std::string> labels() const;
  Job get(const std::string& label) const;
  bool has(const std::string& id) const;

  /// Of the directories that may hold a job, oldest first.
  Strings ids() const;
  /// As skim_job, for a file that has not changed since a time when it was read in full.
  std::optional<Job> skim(const std::string& id, os::Time read_at) const;

  using OnBroken = std::function<void(const std::string& id, const std::string& fault)>;
  /// Reads one job at a time, oldest first: those in `only`, or all if it is empty.
  void survey(const std::function<void(Job&)>& on_job, const OnBroken& on_broken,
              const Strings& only = {}) const;
  /// Whether this fault has not been reported since the job's file last changed. It then counts as reported.
  bool is_unreported(const std::string& id, const std::string& fault) const;

  /// Gives it an id, and stores it.
  void add(Job& job) const;
  /// Reads, changes and durably stores a job, all under the store's lock, so that no update is lost.
  /// Returns the changed job, or nothing if there is no such job.
  std::optional<Job> update(const std::string& id, const std::function<void(Job&)>& change) const;
  /// Drops the records that are older. The tally still counts them.
  void trim_history(const std::string& id, os::Time cutoff) const;
  Path memory_file(const std::string& id) const { return directory_of(id) / "memory.json"; }
  /// With its history.
  void remove(const std::string& id) const;

  /// Whoever runs a job holds this lock from before the claim until the run is in the history.
  std::optional<os::Lock> try_run_lock(const std::string& id) const;
  bool is_running(const std::string& id) const;

  /// While this is held, no job is changed and no run lock is taken.
  os::Lock lock() const;
  Path lock_file() const { return directory_ / "jobs.lock"; }
  Path run_lock_file(const std::string& id) const { return directory_of(id) / "run.lock"; }

  /// These remember the latest slot for which --on-failure was called while nothing could be recorded. They
  /// use the time of an empty file, which needs no room on the disk, and never throw.
  void note_alert(const std::string& id, Instant slot) const;
  bool was_alerted(const std::string& id, Instant slot) const;
  void forget_alerts(const std::string& id) const;

  /// Never throws, so that a disk that can't be written still lets each job report that.
  void note_tick() const;
  std::optional<os::Time> last_tick() const;
  /// That of the scheduler which made the last tick. It is empty for one too old to say.
  std::string version_of_last_tick() const;

 private:
  std::string file_of(const std::string& id) const;
  void check_name_is_free(const Job& job) const;
  void write(const Job& job) const;

  Path directory_;
  mutable std::set<std::string> known_zones_;
};

}  // namespace zero::cron
