#pragma once

#include <set>

#include "child/exec.hpp"
#include "map/store.hpp"

namespace zero::map {

/// The runs of an earlier map that ended to wait for approval. To start such a record anew would ask again,
/// and repeat a call that has been approved.
class WaitingRuns {
 public:
  WaitingRuns(const ResultStore& store, Path data_directory)
      : store_(store), data_directory_(std::move(data_directory)) {}

  /// The result so far of a run of this record that still waits, or that was approved and is done. Each is
  /// given once, as a record may repeat.
  std::optional<child::RunSummary> take(std::string_view record);

 private:
  const ResultStore& store_;
  Path data_directory_;
  std::set<std::string> taken_sessions_;
};

}  // namespace zero::map
