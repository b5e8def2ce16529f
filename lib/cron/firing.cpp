#include "cron/firing.hpp"

#include "base/utf8.hpp"
#include "cron/attempts.hpp"
#include "cron/history.hpp"
#include "cron/surroundings.hpp"
#include "os/stdio.hpp"

namespace zero::cron {
namespace {

constexpr size_t max_reason_size = 2000;

/// The clock was set back, or --now looked ahead. Waiting for it to catch up could take years.
bool is_planned_ahead(const Job& job, const Moment& moment) {
  return moment.is_real && job.planned > moment.now + 5min;
}

std::string with_final_newline(std::string text) {
  if (!text.empty() && !text.ends_with('\n')) text += '\n';
  return text;
}

/// The life of a claim, for the holder of the job's run lock.
class ClaimedRun {
 public:
  ClaimedRun(const Store& store, Job job, const os::Environment& environment)
      : store_(store),
        history_(store.folder_of(job.id)),
        firing_{.job = std::move(job)},
        record_(firing_.record = firing_.job.claim.value()),
        surroundings_(firing_.job, environment) {}

  Firing perform(const config::Warn& warn) && {
    try {
      if (record_.status == Status::running) try_work(warn);
      write_record();
    } catch (const Stop& stop) {
      // There is no time for --on-failure. The claim stays, so the next scheduler sees to that.
      if (record_.status == Status::running) end(Status::interrupted, stop.exit(), stop.what());
      write_record();
      throw;
    }
    return release();
  }

  /// For a claim whose process is gone.
  Firing wind_up() && {
    if (const std::optional<Record> last = history_.last(); last && is_this_run(*last)) {
      record_ = *last;
      return release();
    }
    record_.mark_killed();
    write_record();
    return release();
  }

 private:
  const Spec& spec() const { return firing_.job.spec; }

  void try_work(const config::Warn& warn) {
    try {
      work(warn);
    } catch (const Error& error) {
      end(error.exit() < exit_for_signal(0) ? Status::failed : Status::interrupted, error.exit(),
          error.what());
    }
  }

  void work(const config::Warn& warn) {
    surroundings_.check();
    const std::optional<std::string> input = input_if_wanted();
    if (!input) return;
    const child::Summary summary =
        run_agent(firing_.job, surroundings_.for_agent(), *input, record_, [&](const Json& event) {
          const std::string& type = json::text(event, "type");
          if (type == "run_start") update([&](Job& job) { job.claim = record_; });
          if (type == "warning" && warn) warn(json::text(event, "message"));
        });
    firing_.answer = with_final_newline(summary.answer);
    if (!firing_.answer.empty()) update([&](Job&) { history_.keep_answer(record_.number, firing_.answer); });
    if (summary.exit != Exit::done) throw Error(summary.exit, summary.reason);
    record_.exit = Exit::done;
    if (const std::string complaint = tell("--then", spec().then, firing_.answer); !complaint.empty())
      throw Error(complaint);
    end(Status::ok, Exit::done, "");
  }

  /// What --if printed; nothing if it says that the slot is to be skipped.
  std::optional<std::string> input_if_wanted() {
    if (spec().condition.empty()) return "";
    const CommandResult result = surroundings_.run("--if", spec().condition, "", record_);
    // A condition that hangs, or that the shell can't run, would otherwise silence the job for good.
    if (!result.status || result.status == 126 || result.status == 127) throw Error(result.complaint);
    if (result.status != 0) {
      end(Status::skipped, std::nullopt, result.complaint);
      return std::nullopt;
    }
    return trim(result.output).empty() ? "" : with_final_newline(result.output);
  }

  /// Returns the complaint about the command, if any.
  std::string tell(std::string_view flag, const std::string& script, std::string_view input) {
    if (script.empty()) return "";
    const CommandResult result = surroundings_.run(flag, script, input, record_);
    firing_.output += with_final_newline(result.output);
    return result.complaint;
  }

  void end(Status status, std::optional<Exit> exit, std::string_view reason) {
    record_.status = status;
    record_.exit = exit;
    record_.reason = utf8::head(surroundings_.mask(reason), max_reason_size);
    record_.duration = std::max(0ms, std::chrono::duration_cast<Duration>(os::now() - record_.started));
  }

  void write_record() {
    update([&](Job&) { history_.append(record_); });
  }

  Firing release() {
    if (record_.went_wrong()) {
      const std::string complaint = tell("--on-failure", spec().on_failure, record_.reason + '\n');
      if (!complaint.empty()) os::print_note(concat("zero: job ", firing_.job.label(), ": ", complaint));
    }
    update([&](Job& job) {
      job.claim.reset();
      job.fire_count += record_.status != Status::skipped && record_.status != Status::missed;
      firing_.job.next = job.next;
    });
    return firing_;
  }

  bool is_this_run(const Record& other) const {
    return other.number == record_.number && std::chrono::abs(other.started - record_.started) < 1us;
  }

  /// Nothing is written for a job that was removed meanwhile, even if another has taken its id.
  void update(const std::function<void(Job&)>& change) const {
    store_.update(firing_.job.id, [&](Job& job) {
      if (job.claim && is_this_run(*job.claim)) change(job);
    });
  }

  const Store& store_;
  History history_;
  Firing firing_;
  Record& record_;
  Surroundings surroundings_;
};

/// What the holder of a job's run lock may do.
class Turn {
 public:
  Turn(const Store& store, const std::string& id, const os::Environment& environment)
      : store_(store), id_(id), environment_(environment), lock_(store.try_run_lock(id)) {
    std::optional<Job> job = lock_ ? store.find(id) : std::nullopt;
    if (!job || !job->claim) return;
    const std::string output = ClaimedRun(store, std::move(*job), environment).wind_up().output;
    if (!output.empty()) os::print_note(chomp(output));
  }

  /// `claim` may set the job's claim, which is then carried out.
  std::optional<Firing> take(const std::function<void(Job&)>& claim, const config::Warn& warn = {}) const {
    std::optional<Job> job = lock_ ? store_.update(id_, claim) : std::nullopt;
    if (!job || !job->claim) return std::nullopt;
    return ClaimedRun(store_, std::move(*job), environment_).perform(warn);
  }

  /// Claims all slots up to `until` as one.
  void claim_slots(Job& job, Instant until, Record record) const {
    if (job.spec.paused || !job.next || *job.next > until) return;
    const Instant first = *job.next;
    const Instant slot = Schedule(job.spec.expression(), job.zone(environment_), first).latest(first, until);
    plan(job, slot);
    if (slot <= job.latest_slot && History(store_.folder_of(id_)).has_slot(slot)) return;
    job.latest_slot = std::max(slot, job.latest_slot.value_or(slot));
    record.slot = slot;
    if (first < slot) record.missed_from = first;
    claim(job, std::move(record));
  }

  static void claim(Job& job, Record record) {
    record.number = ++job.last_run;
    record.started = os::now();
    job.claim = std::move(record);
  }

  void plan(Job& job, Instant from) const {
    job.plan_from(from, environment_);
    if (job.next) return;
    job.spec.paused = true;
    os::print_note(
        concat("zero: job ", job.label(), " is now paused, since '", job.spec.expr, "' has no time to come"));
  }

 private:
  const Store& store_;
  const std::string& id_;
  const os::Environment& environment_;
  std::optional<os::Lock> lock_;
};

}  // namespace

bool needs_attention(const Job& job, const Moment& moment) {
  if (job.claim) return true;
  return !job.spec.paused && (!job.next || *job.next <= moment.now || is_planned_ahead(job, moment));
}

std::optional<Firing> fire_if_due(const Store& store, const std::string& id, const Moment& moment,
                                  const os::Environment& environment) {
  const Turn turn(store, id, environment);
  const auto skip = [&](Job& job) {
    if (job.waits_to_run_now()) return;
    turn.claim_slots(job, std::min(moment.now, *moment.skip_before - 1s),
                     {.status = Status::missed, .reason = "it was overdue, and --catch-up was not given"});
  };
  if (const std::optional<Firing> missed = moment.skip_before ? turn.take(skip) : std::nullopt) {
    os::print_note(concat("zero: job ", missed->job.label(), " is skipped up to ", utc(*missed->record.slot),
                          ": ", missed->record.reason));
  }
  return turn.take([&](Job& job) {
    if (!job.spec.paused && (!job.next || is_planned_ahead(job, moment))) turn.plan(job, moment.now);
    turn.claim_slots(job, moment.now, {});
  });
}

Firing trigger(const Store& store, const std::string& id, const os::Environment& environment,
               const config::Warn& warn) {
  std::optional<Firing> firing =
      Turn(store, id, environment).take([](Job& job) { Turn::claim(job, {}); }, warn);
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
