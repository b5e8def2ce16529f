#include "map/scheduler.hpp"

#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "child/retry.hpp"
#include "map/result.hpp"
#include "os/wait.hpp"

namespace zero::map {
namespace {

/// How many records may finish ahead of a slow one.
constexpr size_t max_queue = 10'000;
/// One fault may be the record's own, as when a provider rejects its content.
constexpr size_t max_faults_in_a_row = 3;
/// The estimate of a record's tokens until one has finished.
constexpr int64_t guessed_tokens = 50'000;
/// Runs change the shared budget without telling the map, so it is polled.
constexpr Duration pause_between_looks = 100ms;
constexpr int64_t attempts_per_record = 3;
/// The run has backed off by itself already.
constexpr Backoff pause_between_attempts{1s, 1s};

}  // namespace

void RecordScheduler::work() {
  while (true) {
    do {
      take_records();
    } while (print_ready());
    if (jobs_.empty() && !wants_records()) break;
    wait();
  }
  if (bad_input_ && parts_.input.count() == 0) throw Error(*bad_input_);
  const std::string count = concat(done_, " done, ", failed_, " failed",
                                   awaiting_ > 0 ? concat(", ", awaiting_, " awaiting approval") : "");
  if (const std::optional<Error>& stop = bad_input_ ? bad_input_ : halt_)
    throw Error(stop->exit(), concat("stopped with ", count, ": ", stop->what()));
  if (!parts_.input.is_at_limit()) close_budget();
  if (!first_failure_) return;
  const auto& [index, run] = *first_failure_;
  // A signal's status would say that the map itself was interrupted.
  throw Error(run.exit > exit_for_signal(0) ? Exit::failure : run.exit,
              concat(count, "; the first at index ", index, ": ", run.reason));
}

/// A map that has gone through its input is finished, and the next one gets a new budget. The exception is
/// one that resumes records which failed here, since that is the same work.
void RecordScheduler::close_budget() const {
  parts_.budget.change([&](usage::SharedBudget::State& state) {
    state.set_aside = first_failure_ ? state.spent : ResultStore::Spend();
    state.spent = {};
  });
}

bool RecordScheduler::take_earlier_result(const std::string& record, size_t index) {
  ResultStore& store = parts_.store;
  if (store.has_done(record) &&
      (queue_.back() = store.take_done(record, files_named_by(record, parts_.workspace)))) {
    ++done_;
    return true;
  }
  if (const std::optional<child::RunSummary> result = waiting_.take(record)) {
    conclude({index, record, files_named_by(record, parts_.workspace), *result});
    return true;
  }
  if (!store.has_done(record) && store.failed_before(record) && !std::exchange(retries_failures_, true))
    parts_.budget.change(
        [](usage::SharedBudget::State& state) { state.spent.add(std::exchange(state.set_aside, {})); });
  return false;
}

bool RecordScheduler::wants_records() const {
  return !parts_.input.has_ended() && !bad_input_ && !halt_ && jobs_.size() < parts_.launch.workers->most() &&
         queue_.size() < max_queue;
}

void RecordScheduler::take_records() {
  try {
    while (wants_records()) {
      std::optional<std::string> record = parts_.input.next();
      if (!record) return;
      // This may find a fault in the input, after which no later record should be paid for.
      std::string input = parts_.input_for(*record);
      const size_t index = next_index_ + queue_.size();
      queue_.emplace_back();
      if (take_earlier_result(*record, index)) continue;
      Job& job = jobs_.emplace_back();
      job.index = index;
      job.record = std::move(*record);
      job.work.emplace([this, &job, input = std::move(input)]() mutable { run(job, std::move(input)); })
          .leave_out_of_forks();
    }
  } catch (const Error& error) {
    bad_input_ = error;
  }
}

void RecordScheduler::run(Job& job, std::string input) {
  child::ExecLaunch launch = parts_.launch;
  launch.input = std::move(input);
  const auto is_temporary = [&](const child::RunSummary& run) {
    job.is_running = job.is_retrying = false;
    return run.exit == Exit::try_later && !halt_;
  };
  // An attempt may wait long for its turn, so each has the whole time limit.
  const auto before_attempt = [&](child::ExecLaunch& attempt) {
    attempt.flags.set("timeout", parts_.timeout);
    return await_turn(job);
  };
  const child::RetryPolicy policy{attempts_per_record, pause_between_attempts, is_temporary, before_attempt};
  try {
    child::run_with_retries(launch, policy, job.summary, [&](const child::Event& event) {
      job.has_begun |= std::holds_alternative<child::Started>(event);
      job.is_retrying = std::holds_alternative<event::Retrying>(event);
      if (const auto* warning = std::get_if<event::Warning>(&event)) parts_.warn(warning->message);
    });
  } catch (const Error& error) {
    halt_ = error;
    job.is_running = job.is_retrying = false;
    if (!job.has_begun) return;
  }
  if (!job.time_limit) return;
  conclude(job);
  consider_halting(job);
}

/// Jobs start in order, so that a record that is tried again goes before new ones. Returns false if the map
/// has halted.
bool RecordScheduler::await_turn(Job& job) {
  os::wait_until([&] {
    return halt_ ||
           (&*std::ranges::find_if(jobs_, &Job::waits) == &job && running() < parts_.launch.workers->most());
  });
  while (!halt_) {
    const usage::SharedBudget::State shared = parts_.budget.look();
    hold_ = shared.hold();
    // A new run would take the turn of one that has been waiting, and could use up its retries.
    if (hold_ == 0ms && std::ranges::none_of(jobs_, &Job::is_retrying) && can_afford_another(shared)) break;
    os::wait_until([this, results = concluded()] { return halt_ || concluded() > results; },
                   os::Deadline::after(hold_ > 0ms ? std::min<Duration>(hold_, 1s) : pause_between_looks));
  }
  if (halt_) return false;
  if (job.summary.session_id.empty()) job.files_at_start = files_named_by(job.record, parts_.workspace);
  job.time_limit = os::Deadline::after_unless_zero(parts_.timeout);
  return job.is_running = true;
}

/// The shared budget enforces the cap. This only keeps its remainder from being spread over many records,
/// none of which would finish.
bool RecordScheduler::can_afford_another(const usage::SharedBudget::State& shared) const {
  const auto runs = static_cast<int64_t>(running()) + 1;
  if (runs == 1) return true;
  ResultStore::Spend each = parts_.store.costliest();
  if (each.tokens == 0) {
    if (shared.caps.cost && shared.spent.tokens == 0) return false;  // the first request will show the price
    each = {guessed_tokens,
            {guessed_tokens * (shared.spent.cost.nanos / std::max<int64_t>(1, shared.spent.tokens))}};
  }
  return (!shared.caps.tokens || (*shared.caps.tokens - shared.spent.tokens) / runs >= each.tokens) &&
         (!shared.caps.cost || (*shared.caps.cost - shared.spent.cost).nanos / runs >= each.cost.nanos);
}

void RecordScheduler::wait() {
  const os::Deadline next_status = parts_.progress.show(status());
  const auto has_changed = [this, runs = running(), hold = hold_] {
    return std::ranges::any_of(jobs_, &Job::has_ended) || running() != runs || hold_ != hold;
  };
  // With no events asked for, stdout reports only that its reader has gone.
  std::array<pollfd, 2> fds{
      {{wants_records() ? parts_.input.fd() : -1, POLLIN, 0}, {jobs_.empty() ? -1 : STDOUT_FILENO, 0, 0}}};
  os::wait_for(fds, next_status, has_changed);
  if (fds[1].revents != 0) throw Stop(exit_for_signal(SIGPIPE), "");
  if (fds[0].revents != 0) parts_.input.read();
  jobs_.remove_if([](const Job& job) { return job.has_ended() && job.work->await_end(); });
}

void RecordScheduler::conclude(const Job& job) {
  const child::RunSummary& run = job.summary;
  // If a run may write, its result is tied to the files as it left them. Otherwise each resume would repeat
  // its work.
  const NamedFiles files =
      parts_.may_write ? files_named_by(job.record, parts_.workspace) : job.files_at_start;
  queue_[job.index - next_index_] = parts_.store.add(
      job.record, job.index, result_fields(job.record, run, parts_.answers_are_json, parts_.masker), files,
      job.files_at_start);
  spent_.add({run.tokens.total(), run.cost.value_or(Money())});
  ++(run.exit == Exit::done ? done_ : run.exit == Exit::waiting ? awaiting_ : failed_);
  // Status 7 says that approvals are all that is missing, so any failure comes before it.
  const auto rank = [](size_t index, Exit exit) { return std::pair(exit == Exit::waiting, index); };
  if (run.exit != Exit::done &&
      (!first_failure_ ||
       rank(job.index, run.exit) < rank(first_failure_->first, first_failure_->second.exit)))
    first_failure_.emplace(job.index, run);
}

/// A fault that a record met before doesn't count, or a few bad records would stop every --resume.
void RecordScheduler::consider_halting(const Job& job) {
  const child::RunSummary& run = job.summary;
  // If the run got as far as starting, its command line was right, and the record itself was rejected.
  const bool met_a_fault = run.exit == Exit::usage ? !job.has_begun
                                                   : run.exit == Exit::failure || run.exit == Exit::setup ||
                                                         run.exit == Exit::try_later;
  const bool ran_out_of_budget = run.exit == Exit::budget && !job.time_limit->passed();
  if (!met_a_fault) {
    faults_in_a_row_ = 0;
  } else if (!parts_.store.failed_before(job.record, run.exit)) {
    ++faults_in_a_row_;
  }
  if (!halt_ && (ran_out_of_budget || faults_in_a_row_ == max_faults_in_a_row))
    halt_.emplace(run.exit, run.reason);
}

/// Returns whether the queue advanced. With no job left, a slot that is still empty belongs to a dropped job.
bool RecordScheduler::print_ready() {
  parts_.store.sync();  // once for all that ended together
  const size_t first = next_index_;
  for (; !queue_.empty() && (queue_.front() || jobs_.empty()); queue_.pop_front(), ++next_index_) {
    if (!queue_.front()) continue;
    parts_.progress.clear();
    parts_.print(parts_.store.line_at(*queue_.front(), next_index_));
  }
  return next_index_ > first;
}

size_t RecordScheduler::running() const {
  return std::ranges::count_if(jobs_, &Job::is_running);
}

std::string RecordScheduler::status() const {
  return concat(
      done_, " done, ", failed_ > 0 ? concat(failed_, " failed, ") : "",
      awaiting_ > 0 ? concat(awaiting_, " awaiting approval, ") : "", running(), " running, ",
      count_of(spent_.tokens, "token"), spent_.cost.nanos > 0 ? ", " + spent_.cost.shown() : "",
      hold_ > 0ms ? "; rate limit, waiting " + format_duration(std::chrono::ceil<std::chrono::seconds>(hold_))
                  : "");
}

}  // namespace zero::map
