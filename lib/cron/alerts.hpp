#pragma once

#include "cron/job.hpp"

namespace zero::cron {

/// What --on-failure is told of a run.
struct Alert {
  enum class Kind { failure, recovery };
  Kind kind;
  std::string text;
  int64_t failures;  ///< in a row; for a recovery, those that it ends
};

/// Nothing if the run went well and ends no reported failure, or if --quiet-repeats holds it back. The job's
/// tally must not include the run yet.
std::optional<Alert> alert_for(const Job& job, const RunRecord& record);

}  // namespace zero::cron
