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

bool lacks_plan(const Job& job, const Moment& moment) {
  return job.next ? is_planned_ahead(job, moment) : !job.spec.expression().is_manual();
}

/// The same goes for a pause before the next try, which is never longer than an hour.
bool has_event_due(const Job& job, const Moment& moment) {
  const std::optional<Instant>& not_before = job.queue.not_before;
  return job.queue.size() > 0 && (!not_before || *not_before <= moment.now || *not_before > moment.now + 2h);
}

/// The first and the last slot that have fallen due by then, for a job that has any.
std::pair<Instant, Instant> slots_until(const Job& job, Instant until, const os::Environment& environment) {
  const std::chrono::seconds delay = job.waits_to_run_now() ? 0s : job.delay;
  const Instant first = *job.next - delay;
  return {first, Schedule(job.spec.expression(), job.zone(environment), first).latest(first, until - delay)};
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
  std::optional<Firing> take(const std::function<void(Job&)>& claim, const Trigger& given = {}) const {
    std::optional<Job> job = lock_ ? store_.update(id_, claim) : std::nullopt;
    if (!job || !job->claim) return std::nullopt;
    return perform_run(store_, std::move(*job), environment_, given);
  }

  /// Claims all slots up to `until` as one.
  void claim_slots(Job& job, Instant until, RunRecord record) const {
    if (job.spec.paused || !job.next || *job.next > until) return;
    const auto [first, slot] = slots_until(job, until, environment_);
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
    if (job.next || job.spec.expression().is_manual()) return;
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
    if (job.spec.paused) return;
    if (lacks_plan(job, moment)) turn.plan(job, moment.now);
    // A job whose runs outlast its interval always has a slot due, so slots and events take turns.
    const bool is_events_turn = has_event_due(job, moment) && job.tally.last && job.tally.last->event == 0;
    if (!is_events_turn) turn.claim_slots(job, moment.now, {});
    if (job.claim || !has_event_due(job, moment)) return;
    job.queue.not_before = moment.now;  // a pause starts from here, by the clock that will judge it
    LockedJob::claim(job, {.event = ++job.queue.taken});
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
    record.slot = slots_until(*job, moment->now, environment).second;
  }
  LockedJob::claim(*job, std::move(record));
  give_up_run(store, std::move(*job), environment, error);
}

}  // namespace

bool needs_attention(const Job& job, const Moment& moment) {
  if (job.claim) return true;
  return !job.spec.paused &&
         (lacks_plan(job, moment) || (job.next && *job.next <= moment.now) || has_event_due(job, moment));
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
               const Trigger& given) {
  std::optional<Firing> firing;
  try {
    firing = LockedJob(store, id, environment).take([](Job& job) { LockedJob::claim(job, {}); }, given);
  } catch (const Error& error) {
    alert_of_unclaimed_run(store, id, error, std::nullopt, environment);
    throw;
  }
  if (!firing)
    throw Error(Exit::try_later, concat("job ", store.get(id).label(),
                                        " is running already; with --queue, this would wait its turn"));
  return std::move(*firing);
}

Exit exit_for(const RunRecord& failure) {
  // A status from 128 up would say that this process was signalled.
  const Exit exit = failure.exit.value_or(Exit::failure);
  return exit < exit_for_signal(0) ? exit : Exit::failure;
}

}  // namespace zero::cron
