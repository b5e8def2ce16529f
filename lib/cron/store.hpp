#pragma once

#include <functional>
#include <set>

#include "base/path.hpp"
#include "cron/job.hpp"
#include "os/lock.hpp"

namespace zero::cron {

/// The jobs in $DATA/cron, a folder for each. Files are replaced whole, so reading takes no lock.
class Store {
 public:
  /// Throws if the environment names no home.
  explicit Store(const os::Environment& environment);

  const Path& folder() const { return folder_; }
  Path folder_of(const std::string& id) const { return folder_ / id; }
  Path scheduler_lock() const { return folder_ / "scheduler.lock"; }

  /// Nothing if there is no such job. A broken one is an Error (Exit::setup) that names its file.
  std::optional<Job> find(const std::string& id) const;
  /// The id of the job with this id or name, or an Error with Exit::usage.
  std::string resolve(const std::string& label) const;
  /// Ids and names, each with its id.
  std::map<std::string, std::string> labels() const;
  Job get(const std::string& label) const;
  bool has(const std::string& id) const;

  /// Of the folders that may hold a job, oldest first.
  Strings ids() const;
  /// As skim_job, for a file that has not changed since a time when it was read in full.
  std::optional<Job> skim(const std::string& id, os::Time read_at) const;

  using OnBroken = std::function<void(const std::string& id, const std::string& fault)>;
  /// Reads one job at a time, oldest first: those in `only`, or all if it is empty.
  void survey(const std::function<void(Job&)>& on_job, const OnBroken& on_broken,
              const Strings& only = {}) const;
  /// Whether nobody has been told of this fault since the job's file last changed. Notes that someone is.
  bool is_news(const std::string& id, const std::string& fault) const;

  /// Gives it an id, and stores it.
  void add(Job& job) const;
  /// Reads, changes and durably stores a job, all under the store's lock, so that no update is lost.
  /// Returns the changed job, or nothing if there is no such job.
  std::optional<Job> update(const std::string& id, const std::function<void(Job&)>& change) const;
  /// With its history.
  void remove(const std::string& id) const;

  /// Whoever runs a job holds this lock from before the claim until the run is wound up.
  std::optional<os::Lock> try_run_lock(const std::string& id) const;
  bool is_running(const std::string& id) const;

  void note_tick() const;
  std::optional<os::Time> last_tick() const;

 private:
  std::string file_of(const std::string& id) const;
  os::Lock lock() const;
  void check_name_is_free(const Job& job) const;
  void write(const Job& job) const;

  Path folder_;
  mutable std::set<std::string> known_zones_;
};

}  // namespace zero::cron
