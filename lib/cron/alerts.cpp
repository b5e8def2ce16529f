#include "cron/alerts.hpp"

namespace zero::cron {

std::optional<Alert> alert_for(const Job& job, const RunRecord& record) {
  const Tally& before = job.tally;
  if (!record.went_wrong()) {
    if (!job.spec.quiet_repeats || before.alerts == 0 || !before.is_recovery(record)) return std::nullopt;
    return Alert{Alert::Kind::recovery, concat("recovered, after it had ", before.failures_shown()),
                 before.failures};
  }
  if (job.spec.quiet_repeats && !before.is_worth_an_alert(record)) return std::nullopt;
  Tally after = before;
  after.add(record);
  const bool is_reminder = job.spec.quiet_repeats && before.failures > 0;
  return Alert{Alert::Kind::failure,
               is_reminder ? concat(record.reason, " (it has ", after.failures_shown(), ")") : record.reason,
               after.failures};
}

}  // namespace zero::cron
