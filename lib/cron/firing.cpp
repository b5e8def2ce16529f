#include "cron/firing.hpp"

#include "cron/claimed_run.hpp"
#include "cron/history.hpp"
#include "os/stdio.hpp"

namespace zero::cron {
namespace {

/// The clock was set back, or --now looked ahead. Waiting for it to catch up could take years.
bool is_planned_ahead(const Job& job, const Moment& moment) {
  return moment.is_real && job.planned > moment.now + 5min;
}

/// For a job that is due by then.
Instant latest_slot_until(const Job& job, Instant until, const os::Environment& environment) {
  return Schedule(job.spec.expression(), job.zone(environment), *job.next).latest(*job.next, until);
}

/// The operations on a job that need its run lock.
class LockedJob {
 public:
  LockedJob(const JobStore& store, const std::string& id, const os::Environment& environment)
      : store_(store), id_(id), environment_(environment), lock_(store.try_run_lock(id)) {
    std::optional<Job> job = lock_ ? store.find(id) : std::nullopt;
    if (job && job->claim) finish_killed_run(store, std::move(*job), environment);
  }

  /// `claim` may set the job's claim, which is then carried out.
  std::optional<Firing> take(const std::function<void(Job&)>& claim,
                             const std::optional<child::Flags>& resumed = {}) const {
    std::optional<Job> job = lock_ ? store_.update(id_, claim) : std::nullopt;
    if (!job || !job->claim) return std::nullopt;
    return perform_run(store_, std::move(*job), environment_, resumed);
  }

  /// Claims all slots up to `until` as one.
  void claim_slots(Job& job, Instant until, RunRecord record) const {
    if (job.spec.paused || !job.next || *job.next > until) return;
    const Instant first = *job.next;
    const Instant slot = latest_slot_until(job, until, environment_);
    plan(job, slot);
    if (slot <= job.latest_slot && RunHistory(store_.directory_of(id_)).has_slot(slot)) return;
    job.latest_slot = std::max(slot, job.latest_slot.value_or(slot));
    record.slot = slot;
    if (first < slot) record.missed_from = first;
    claim(job, std::move(record));
  }

  static void claim(Job& job, RunRecord record) {
    record.number = ++job.last_run;
    record.started = os::now();
    job.claim = std::move(record);
  }

  void plan(Job& job, Instant from) const {
    job.plan_from(from, environment_);
    if (job.next) return;
    job.spec.paused = true;
    os::print_note(concat("zero: job ", job.label(), " is now paused, since '", job.spec.expr,
                          "' will never fire again"));
  }

 private:
  const JobStore& store_;
  const std::string& id_;
  const os::Environment& environment_;
  std::optional<os::Lock> lock_;
};

std::optional<Firing> claim_and_fire(const JobStore& store, const std::string& id, const Moment& moment,
                                     const os::Environment& environment) {
  const LockedJob turn(store, id, environment);
  const auto skip = [&](Job& job) {
    if (job.waits_to_run_now()) return;
    turn.claim_slots(job, std::min(moment.now, *moment.skip_before - 1s),
                     {.status = RunStatus::missed, .reason = "it was overdue, and --catch-up was not given"});
  };
  if (std::optional<Firing> missed = moment.skip_before ? turn.take(skip) : std::nullopt) {
    if (missed->record.went_wrong()) return missed;
    os::print_note(concat("zero: job ", missed->job.label(), " is skipped up to ", utc(*missed->record.slot),
                          ": ", missed->record.reason));
  }
  return turn.take([&](Job& job) {
    if (!job.spec.paused && (!job.next || is_planned_ahead(job, moment))) turn.plan(job, moment.now);
    turn.claim_slots(job, moment.now, {});
  });
}

/// A job whose state can't be written doesn't start, since its slot might then fire twice. That is a failure
/// like any other, so --on-failure hears of it: once for each slot, or for each `trigger`, which has no
/// `moment`.
void alert_of_unclaimed_run(const JobStore& store, const std::string& id, const Error& error,
                            const std::optional<Moment>& moment, const os::Environment& environment) {
  std::optional<Job> job = store.find(id);
  if (!job) return;
  RunRecord record;
  if (moment) {
    if (job->spec.paused || !job->next || *job->next > moment->now) return;
    record.slot = latest_slot_until(*job, moment->now, environment);
  }
  LockedJob::claim(*job, std::move(record));
  give_up_run(store, std::move(*job), environment, error);
}

}  // namespace

bool needs_attention(const Job& job, const Moment& moment) {
  if (job.claim) return true;
  return !job.spec.paused && (!job.next || *job.next <= moment.now || is_planned_ahead(job, moment));
}

std::optional<Firing> fire_if_due(const JobStore& store, const std::string& id, const Moment& moment,
                                  const os::Environment& environment) {
  try {
    return claim_and_fire(store, id, moment, environment);
  } catch (const Error& error) {
    alert_of_unclaimed_run(store, id, error, moment, environment);
    throw;
  }
}

Firing trigger(const JobStore& store, const std::string& id, const os::Environment& environment,
               const std::optional<child::Flags>& resumed) {
  std::optional<Firing> firing;
  try {
    firing = LockedJob(store, id, environment).take([](Job& job) { LockedJob::claim(job, {}); }, resumed);
  } catch (const Error& error) {
    alert_of_unclaimed_run(store, id, error, std::nullopt, environment);
    throw;
  }
  if (!firing) throw Error(Exit::try_later, concat("job ", store.get(id).label(), " is running already"));
  return std::move(*firing);
}

void throw_if_failed(const Firing& firing) {
  if (!firing.record.went_wrong()) return;
  // A status from 128 up would say that this process was signalled.
  const Exit exit = firing.record.exit.value_or(Exit::failure);
  throw Error(exit < exit_for_signal(0) ? exit : Exit::failure,
              concat("job ", firing.job.label(), " failed: ", firing.record.reason));
}

}  // namespace zero::cron
