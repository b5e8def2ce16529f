#pragma once

#include <functional>
#include <vector>

#include "base/path.hpp"
#include "cron/record.hpp"

namespace zero::cron {

/// A job's runs.jsonl, with a line for each run, and its newest answers. Writers hold the store's lock.
class RunHistory {
 public:
  explicit RunHistory(Path job_directory)
      : directory_(std::move(job_directory)), log_(directory_ / "runs.jsonl") {}

  /// Durably.
  void append(const RunRecord& record) const;
  /// For the holder of the run lock. It costs the same however long the log is.
  std::optional<RunRecord> last() const;
  /// The newest `count`, oldest first. A damaged line is named to `warn`, and the rest still read.
  std::vector<RunRecord> newest(size_t count, const std::function<void(const std::string&)>& warn) const;
  bool has_slot(Instant slot) const;
  /// Oldest first, each with the size of its line. A damaged line is passed over.
  void visit(const std::function<void(const RunRecord& record, size_t size)>& take) const;
  /// Drops the records at its start that are older, but never the last.
  void drop_before(os::Time cutoff) const;

  /// Drops the oldest once there are 100.
  void keep_answer(int64_t run, std::string_view answer) const;
  std::optional<std::string> answer(int64_t run) const;
  /// The runs whose answers are kept, oldest first.
  std::vector<int64_t> answered_runs() const;
  Path answer_file(int64_t run) const;

 private:
  Path directory_;
  Path log_;
};

}  // namespace zero::cron
