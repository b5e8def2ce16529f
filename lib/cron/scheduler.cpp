#include "cron/scheduler.hpp"

#include <unistd.h>
#include <algorithm>
#include <csignal>
#include <deque>
#include <map>

#include "cron/alarm.hpp"
#include "cron/firing.hpp"
#include "os/coroutine.hpp"
#include "os/process.hpp"
#include "os/stdio.hpp"

namespace zero::cron {
namespace {

/// How soon a file that was edited by hand is seen, or the death of another scheduler.
constexpr Duration longest_sleep = 30s;
/// A scheduler that was only restarted has missed nothing.
constexpr std::chrono::seconds restart_grace = 1min;

/// The line on stdout is the log, and has every run. System cron mails what is on stderr.
Exit report(const Firing& firing, const os::Environment& environment) {
  const Job& job = firing.job;
  const RunRecord& record = firing.record;
  const std::string facts =
      concat("job=", job.label(), record.session.empty() ? "" : " session=" + record.session,
             record.cost         ? " cost=" + record.cost->shown()
             : record.tokens > 0 ? " cost=unknown"
                                 : "");
  const bool is_held_back = record.went_wrong() && !firing.alert && job.spec.quiet_repeats;
  os::print(firing.output);
  if (record.status != RunStatus::skipped) {
    os::print(concat(record.went_wrong() ? os::journal_prefix(STDOUT_FILENO, os::Priority::error) : "",
                     "fired ", job.id, " -> exit ", static_cast<int>(record.exit.value()),
                     " (next: ", job.next ? job.zone(environment).rfc3339(*job.next) : "never", ") ", facts,
                     is_held_back || record.is_silent ? ": " + record.reason : "", "\n"));
  }
  const std::string& news = firing.alert ? firing.alert->text : record.reason;
  if (record.went_wrong() && !is_held_back) {
    os::print_note(concat("zero: job ", job.label(), " failed: ", news), os::Style::error);
  } else if (firing.alert) {
    os::print_note(concat("zero: job ", job.label(), " has ", news));
  }
  return record.went_wrong() ? exit_for(record) : Exit::done;
}

/// Hands on what a worker has printed. If it has failed, its last line on each stream says so.
void relay(const os::Captured& worker) {
  const std::string_view out = chomp(worker.out);
  const size_t last_line = out.rfind('\n') + 1;
  const bool failed = worker.status != 0;
  os::print(concat(out.substr(0, last_line),
                   failed && !out.empty() ? os::journal_prefix(STDOUT_FILENO, os::Priority::error) : "",
                   worker.out.substr(last_line)));
  const Strings notes = split(worker.err, "\n");
  for (const std::string& line : notes)
    os::print_note(line, failed && &line == &notes.back() ? os::Style::error : os::Style::warning);
}

class JobScheduler {
 public:
  JobScheduler(const SchedulerOptions& options, const os::Environment& environment)
      : options_(options), environment_(environment), store_(environment) {
    for (const std::string& label : options.jobs) ids_.push_back(store_.resolve(label));
    if (options.now) shift_ = *options.now - os::now();
    if (options.skip_before) skip_before_ = whole_seconds(*options.skip_before);
  }

  Exit run_once() {
    survey();
    if (ids_.size() == 1 && !queue_.empty()) return work_here(ids_[0]);
    // There is no deadline, since each worker has its job's timeout.
    for (start_workers(); !workers_.empty(); start_workers()) {
      os::wait_until([this] { return has_ended_worker(); });
      reap_workers();
    }
    return exit_;
  }

  [[noreturn]] void stay_up() {
    const std::optional<os::Lock> lock =
        ids_.empty() ? os::Lock::try_take(store_.scheduler_lock()) : std::nullopt;
    if (ids_.empty() && !lock)
      throw Error(Exit::try_later,
                  concat("another `zero cron run` is up, and holds ", store_.scheduler_lock()));
    const Instant lately = moment().now - restart_grace;
    // A slot that is overdue after a restart was delayed and not missed, as when an upgrade waits for a run
    // to end.
    const bool was_restarted = ids_.empty() && store_.last_tick() >= lately;
    if (!options_.catch_up && !skip_before_ && !was_restarted) skip_before_ = lately;
    Alarm alarm(store_.directory(), JobStore::tick_file);
    for (bool changed = true;;) {
      if (alarm.has_rung() || changed) alarm.set(survey() - shift_);
      skip_before_.reset();
      start_workers();
      alarm.await([this] { return has_ended_worker(); });
      changed = reap_workers();
    }
  }

 private:
  struct Errand {
    std::string id;
    std::optional<Instant> skip_before;
  };

  /// A worker that leaves its job as it was, as on a full disk, is not started again at once.
  using State = std::tuple<std::optional<Instant>, int64_t, bool, int64_t>;
  struct Rest {
    State state;
    os::Deadline until;
  };
  static State state_of(const Job& job) {
    return {job.next, job.last_run, job.claim.has_value(), job.queue.added};
  }

  Moment moment() const {
    return {whole_seconds(options_.once && options_.now ? *options_.now : os::now() + shift_), !options_.now,
            skip_before_};
  }

  /// Fires its slot and the events that are queued by now. Later ones are for the next worker, so that this
  /// one ends.
  Exit work_here(const std::string& id) {
    for (int64_t events = -1; const std::optional<Firing> firing = fire_here(id);) {
      const Exit exit = report(*firing, environment_);
      if (exit_ == Exit::done) exit_ = exit;
      if (options_.after_run) options_.after_run(*firing);
      if (events < 0) events = firing->job.queue.added;
      if (firing->job.queue.taken >= events) break;
    }
    return exit_;
  }

  std::optional<Firing> fire_here(const std::string& id) const {
    try {
      return fire_if_due(store_, id, moment(), environment_);
    } catch (const Error& error) {
      throw Error(error.exit(), concat("job ", id, ": ", error.what()));
    }
  }

  /// Queues the jobs that need attention, and returns when to look again.
  os::Time survey() {
    const std::optional<os::Time> last_tick = store_.last_tick();
    if (ids_.empty()) store_.note_tick();
    std::erase_if(resting_, [](const auto& entry) { return entry.second.until.passed(); });
    const Moment as_of = moment();
    os::Time wake = as_of.now + longest_sleep;
    const auto consider = [&](const Job& job) {
      if (!job.spec.paused && job.next > as_of.now) wake = std::min<os::Time>(wake, *job.next);
      if (needs_attention(job, as_of) && !is_seen_to(job)) enqueue(job);
    };
    const auto name_once = [&](const std::string& id, const std::string& fault) {
      if (store_.is_unreported(id, fault)) complain(Exit::setup, fault);
    };
    for (const std::string& id : ids_.empty() ? store_.ids() : ids_) {
      const std::optional<Job> outline = last_tick ? store_.skim(id, *last_tick) : std::nullopt;
      if (outline && !needs_attention(*outline, as_of)) {
        consider(*outline);
      } else {
        store_.survey(consider, name_once, {id});
      }
    }
    return wake;
  }

  bool is_seen_to(const Job& job) const {
    const auto rest = resting_.find(job.id);
    return (rest != resting_.end() && rest->second.state == state_of(job)) || workers_.contains(job.id) ||
           std::ranges::find(queue_, job.id, &Errand::id) != queue_.end() || store_.is_running(job.id);
  }

  void enqueue(const Job& job) {
    queue_.push_back({job.id, skip_before_});
    resting_.insert_or_assign(job.id, Rest{state_of(job), os::Deadline::after(longest_sleep)});
  }

  void start_workers() {
    for (; !queue_.empty() && workers_.size() < options_.at_once; queue_.pop_front()) {
      const auto& [id, skip_before] = queue_.front();
      Strings arguments{os::own_program(), "cron", "run", "--once", id};
      if (options_.now) arguments.push_back("--now=" + utc(moment().now));
      if (skip_before) arguments.push_back("--skip-before=" + utc(*skip_before));
      workers_.try_emplace(id, std::bind_front(&JobScheduler::run_worker, this, id, arguments));
    }
  }

  bool has_ended_worker() const {
    return std::ranges::any_of(workers_, [](const auto& entry) { return entry.second.has_ended(); });
  }

  /// Returns whether any had ended. Rethrows what one of them threw.
  bool reap_workers() {
    return std::erase_if(workers_, [](const auto& entry) {
             return entry.second.has_ended() && entry.second.await_end();
           }) > 0;
  }

  void run_worker(const std::string& id, const Strings& arguments) {
    os::Captured worker;
    try {
      worker = os::capture({arguments, environment_}, "", 0ms, SIZE_MAX);
    } catch (const Error& error) {
      return complain(Exit::failure, concat("job ", id, ": ", error.what()));
    }
    const auto exit = static_cast<Exit>(*worker.status);
    if (exit == Exit::usage && !store_.has(id))
      return os::print(worker.out);  // it was removed while it waited
    relay(worker);
    if (exit >= exit_for_signal(0)) {
      return complain(Exit::failure,
                      concat("job ", id, " was ended by signal ", static_cast<int>(exit) - 128));
    }
    if (exit_ == Exit::done) exit_ = exit;
  }

  void complain(Exit exit, const std::string& message) {
    os::print_note("zero: " + message, os::Style::error);
    if (exit_ == Exit::done) exit_ = exit;
  }

  const SchedulerOptions& options_;
  const os::Environment& environment_;
  JobStore store_;
  Strings ids_;
  os::Time::duration shift_{};
  std::optional<Instant> skip_before_;
  std::deque<Errand> queue_;
  std::map<std::string, Rest> resting_;
  Exit exit_ = Exit::done;  ///< of the first failure
  std::map<std::string, os::Coroutine> workers_;
};

}  // namespace

Exit run_scheduler(const SchedulerOptions& options, const os::Environment& environment) {
  JobScheduler scheduler(options, environment);
  if (options.once) return scheduler.run_once();
  try {
    scheduler.stay_up();
  } catch (const Stop& stop) {
    if (stop.exit() != exit_for_signal(SIGTERM)) throw;
    return Exit::done;  // that is how a service is told to stop
  }
}

}  // namespace zero::cron
