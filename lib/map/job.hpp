#pragma once

#include "child/exec.hpp"
#include "config/settings.hpp"
#include "map/named_files.hpp"

namespace zero::map {

/// How the run for each record is started.
struct Recipe {
  Strings task_flags;  ///< those of `zero exec` that say what to do, which a resumed session has had
  Strings flags;       ///< the others
  os::Environment environment;
  Duration timeout;
  Path workspace;
  bool may_write;  ///< whether a run may change the files that its record names
};

/// One record, from when it is read until it has a result. Its run ends with this object.
class Job {
 public:
  Job(size_t its_index, std::string its_record) : index(its_index), record(std::move(its_record)) {}

  const size_t index;
  const std::string record;
  NamedFiles files_at_start;

  bool is_running() const { return run_.has_value(); }
  /// Whether its run's last request failed, and no other has been answered yet.
  bool is_retrying() const { return run_ && is_retrying_; }
  bool was_tried() const { return tries_ > 0; }
  /// When it may be started.
  os::Deadline due() const { return due_; }
  void start(const Recipe& recipe, const config::Warn& warn);

  void add_awaited(std::vector<pollfd>& fds) const;
  /// Whether it has come to its result. After an outage it may instead wait to be started again.
  bool pump();

  /// Of the last try, with the spend of them all.
  const child::Summary& summary() const { return summary_; }
  /// These two tell of endings that the next record would come to as well.
  bool ran_out_of_budget() const { return summary_.exit == Exit::budget && !time_limit_.passed(); }
  bool met_a_fault() const;

 private:
  std::optional<child::Exec> run_;
  child::Summary summary_;
  int tries_ = 0;
  bool has_begun_ = false;
  bool is_retrying_ = false;
  os::Deadline due_ = os::Deadline::after(0ms);
  os::Deadline time_limit_ = os::Deadline::never();
};

}  // namespace zero::map
