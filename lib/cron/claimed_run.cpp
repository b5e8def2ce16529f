#include "cron/claimed_run.hpp"

#include "approval/store.hpp"
#include "base/encoding.hpp"
#include "base/utf8.hpp"
#include "config/directories.hpp"
#include "cron/events.hpp"
#include "cron/history.hpp"
#include "cron/job_agent.hpp"
#include "cron/job_environment.hpp"
#include "cron/slash_command.hpp"
#include "os/file.hpp"
#include "os/stdio.hpp"
#include "session/progress.hpp"

#include <unistd.h>
#include <algorithm>

namespace zero::cron {
namespace {

constexpr size_t max_reason_size = 2000;
/// How many warnings the run's record keeps. All of them go to stderr.
constexpr size_t max_kept_warnings = 20;

std::string with_final_newline(std::string text) {
  if (!text.empty() && !text.ends_with('\n')) text += '\n';
  return text;
}

/// A broken condition must not count as "no", since that would silence its job for good.
void throw_if_broken(const JobCommandResult& condition) {
  if (!condition.status || condition.status == 126 || condition.status == 127)
    throw Error(condition.complaint);
  const bool holds = condition.status == 0;
  if (const std::optional<TracedScript::Fault>& fault = condition.fault) {
    // The failure of a command may be what the job is watching for, as in `make test | tail`.
    const bool has_output = holds && !(fault->feeds_filter && trim(condition.output).empty());
    if (fault->is_missing || !has_output) throw Error(condition.fault_message);
  }
  // Inside a script file nothing is traced, and the shell's message is the only sign of a typo.
  const std::string& last_error = condition.last_error;
  if (!holds && (last_error.ends_with(": not found") || last_error.ends_with(": command not found")))
    throw Error(condition.complaint);
}

class ClaimedRun {
 public:
  ClaimedRun(const JobStore& store, Job job, const os::Environment& environment)
      : store_(store),
        history_(store.directory_of(job.id)),
        firing_{.job = std::move(job)},
        record_(firing_.record = firing_.job.claim.value()),
        surroundings_(firing_.job, environment) {}

  Firing perform(const Trigger& given) && {
    trigger_ = given;
    try {
      if (record_.status == RunStatus::running) try_work();
      save([&] { write_record(); });
    } catch (const Stop& stop) {
      // There is no time left for --on-failure. The claim stays, so that the next scheduler runs it.
      if (record_.status == RunStatus::running) end(RunStatus::interrupted, stop.exit(), stop.what());
      write_record();
      throw;
    }
    return release();
  }

  void finish_killed_run() && {
    has_alerted_ = store_.was_alerted(firing_.job.id, slot());
    if (const std::optional<RunRecord> last = history_.last(); last && is_this_run(*last)) {
      record_ = *last;
    } else {
      record_.mark_killed();
      name_payload();
      save([&] { write_record(); });
    }
    agent_has_acted_ = record_.event > 0 && record_.attempts > 0 && may_have_acted(record_.session);
    print_output(release());
    if (save_error_) throw Error(*save_error_);
  }

  void give_up(const Error& error) && {
    has_alerted_ = store_.was_alerted(firing_.job.id, slot());
    save([&] { throw error; });
    print_output(release());
  }

 private:
  const Spec& spec() const { return firing_.job.spec; }
  Instant slot() const { return record_.moment(); }
  Path payload() const { return payload_file(store_, firing_.job.id, record_.event); }

  static void print_output(const Firing& firing) {
    if (!firing.output.empty()) os::print_note(chomp(firing.output));
  }

  void try_work() {
    try {
      work();
    } catch (const Error& error) {
      end(error.exit() < exit_for_signal(0) ? RunStatus::failed : RunStatus::interrupted, error.exit(),
          error.what());
    }
  }

  void work() {
    surroundings_.check();
    Job job = firing_.job;
    job.spec = with_command_expanded(job.spec, surroundings_.for_agent(),
                                     [&](const std::string& message) { warn(message); });
    if (record_.event > 0) trigger_.payload = os::read_named_input(payload(), max_payload_size);
    const std::optional<AgentTask> task = task_if_wanted();
    if (!task) return;
    // If this process is killed before it learns the session, the next one must not run the event again.
    if (record_.event > 0) update([](Job& stored) { stored.claim->attempts = 1; });
    agent_has_acted_ = true;
    const AgentResult result = run_agent(job, *task, surroundings_.for_agent(), record_,
                                         std::bind_front(&ClaimedRun::take_event, this));
    agent_has_acted_ = result.has_acted;
    firing_.answer = with_final_newline(result.answer);
    keep_answer();
    if (result.exit == Exit::done && may_have_mended_) forget_mended_fault();
    result.exit == Exit::waiting ? deliver_request(result) : deliver_answer(result);
    keep_memory(result);
  }

  void deliver_answer(const AgentResult& result) {
    if (result.exit != Exit::done) throw Error(result.exit, result.reason);
    record_.exit = Exit::done;
    record_.is_silent = result.has_nothing_to_report;
    if (record_.is_silent) return end(RunStatus::ok, Exit::done, "nothing to report");
    if (const std::string complaint = tell("--then", spec().then, firing_.answer); !complaint.empty())
      throw Error(complaint);
    end(RunStatus::ok, Exit::done, "");
  }

  void deliver_request(const child::RunSummary& summary) {
    const approval::Request request = approval::find_request(sessions(), summary.session_id);
    record_.approval = request.id;
    record_.exit = Exit::waiting;
    if (const std::string complaint = tell("--on-approval", spec().on_approval, request.shown());
        !complaint.empty())
      throw Error(concat(complaint, "; ", summary.reason));
    end(RunStatus::waiting, Exit::waiting, summary.reason);
  }

  void take_event(const child::Event& event) {
    const auto* start = std::get_if<child::Started>(&event);
    if (start) update([&](Job& stored) { stored.claim = record_; });
    if (const auto* warning = std::get_if<event::Warning>(&event)) warn(warning->message);
    may_have_mended_ |=
        std::holds_alternative<child::RunsOutside>(event) || (start && start->level != "read");
  }

  /// Else a fault that is back before the next slot would pass for the old one, and be skipped for good.
  void forget_mended_fault() {
    if (seen_ && !seen_->empty() &&
        digest_of(surroundings_.run("--if", spec().condition, "", record_)) != seen_)
      seen_ = "";
  }

  /// Empty for a "no", which is a change too, so that a fault which comes back is reported again.
  std::string digest_of(const JobCommandResult& condition) const {
    return condition.status == 0 ? sha256_hex(concat(spec().prompt, '\0', condition.output)) : "";
  }

  void keep_memory(const AgentResult& result) {
    try {
      if (result.memory) update([&](Job& job) { result.memory->write(store_.memory_file(job.id)); });
    } catch (const Error& error) {
      warn(concat("the next run won't remember this one: ", error.what()));
    }
  }

  /// The answer is paid for, so --then gets it even if it can't be kept here.
  void keep_answer() {
    try {
      if (!firing_.answer.empty())
        update([&](Job&) { history_.keep_answer(record_.number, firing_.answer); });
    } catch (const Error& error) {
      warn(concat("the answer is only in its session: ", error.what()));
    }
  }

  void warn(const std::string& message) {
    std::string warning(utf8::head(surroundings_.mask(message), max_reason_size));
    if (std::ranges::find(record_.warnings, warning) != record_.warnings.end()) return;
    // System cron mails whatever is on stderr, so a job that keeps failing would not be quiet.
    if (!spec().quiet_repeats || firing_.job.tally.failures == 0)
      os::print_note(concat("zero: job ", firing_.job.label(), ": ", warning), os::Style::warning);
    if (record_.warnings.size() < max_kept_warnings) record_.warnings.push_back(std::move(warning));
  }

  /// Nothing if the run is to be skipped.
  std::optional<AgentTask> task_if_wanted() {
    AgentTask task{.input = trigger_.payload.value_or(""),
                   .is_untrusted = trigger_.payload && !trigger_.payload->empty(),
                   .resumed = trigger_.resumed};
    if (!trigger_.resumed && !spec().condition.empty()) {
      const std::optional<std::string> output = output_of_condition(task.input);
      if (!output) return std::nullopt;
      if (!trim(*output).empty()) task.input = with_final_newline(task.input) + with_final_newline(*output);
    }
    // What was approved may mend the fault, and the same output at the next slot is then a new one.
    if (trigger_.resumed && spec().if_changed) seen_ = "";
    if (spec().remembers) task.memory = attach::Memory::read(store_.memory_file(firing_.job.id));
    return task;
  }

  /// Nothing if --if says no, or nothing new. A payload is news in itself.
  std::optional<std::string> output_of_condition(std::string_view input) {
    const JobCommandResult result = surroundings_.run("--if", spec().condition, input, record_);
    throw_if_broken(result);
    if (spec().if_changed && input.empty()) seen_ = digest_of(result);
    if (result.status != 0 || (seen_ == firing_.job.delivered && !has_request_expired())) {
      end(RunStatus::skipped, std::nullopt,
          result.status != 0 ? result.complaint : "--if printed the same as for the last delivered run");
      return std::nullopt;
    }
    if (result.fault) warn(result.fault_message);
    return result.output;
  }

  /// Else one mail that was missed would leave the fault unmended for good.
  bool has_request_expired() const {
    const std::string& session = firing_.job.waiting_session;
    const auto request = session.empty() ? std::nullopt : approval::request_of(sessions(), session);
    return request && request->state == approval::Request::State::expired;
  }

  session::Store sessions() const {
    return session::Store(config::Directories(surroundings_.for_agent()).data);
  }

  /// Runs --then or --on-failure, and returns a message if it failed.
  std::string tell(std::string_view flag, const std::string& script, std::string_view input) {
    if (script.empty()) return "";
    const JobCommandResult result = surroundings_.run(flag, script, input, record_, firing_.alert);
    firing_.output += with_final_newline(result.output);
    if (!result.complaint.empty() || !result.fault) return result.complaint;
    if (result.fault->is_missing) return result.fault_message;
    warn(result.fault_message);
    return "";
  }

  void end(RunStatus status, std::optional<Exit> exit, std::string_view reason) {
    record_.status = status;
    record_.exit = exit;
    record_.reason = utf8::head(surroundings_.mask(reason), max_reason_size);
    name_payload();
    record_.duration = std::max(0ms, std::chrono::duration_cast<Duration>(os::now() - record_.started));
  }

  void name_payload() {
    if (record_.event > 0 && record_.went_wrong() && !contains(record_.reason, payload().native()))
      record_.reason += concat("; its payload is kept in ", payload());
  }

  /// The agent of a process that was killed lives a moment longer.
  bool may_have_acted(const std::string& session) const {
    const Path directory = sessions().directory_of(session);
    return session.empty() || !std::filesystem::exists(directory) || !sessions().await_idle(session, 2s) ||
           session::Progress::of(directory, 0).has_acted;
  }

  void write_record() {
    update([&](Job&) { history_.append(record_); });
  }

  /// A failed write, as on a full disk, fails the run, and no further write is tried.
  void save(const std::function<void()>& write) {
    try {
      if (!save_error_) write();
    } catch (const Error& error) {
      save_error_ = error;
      const bool had_failed = record_.went_wrong();
      end(RunStatus::failed, had_failed ? record_.exit.value_or(Exit::failure) : Exit::failure,
          concat(had_failed ? record_.reason + "; " : "", "the run cannot be recorded: ", error.what()));
    }
  }

  /// It is called twice, since a run that went well may yet fail to be recorded.
  void alert_if_due() {
    if (has_alerted_ || (firing_.alert && !record_.went_wrong())) return;
    firing_.alert = alert_for(firing_.job, record_);
    if (!firing_.alert) return;
    has_alerted_ = has_new_alert_ = record_.went_wrong();
    const std::string complaint = tell("--on-failure", spec().on_failure, firing_.alert->text + '\n');
    alert_is_delivered_ = record_.went_wrong() && complaint.empty();
    if (!complaint.empty())
      os::print_note(concat("zero: job ", firing_.job.label(), ": ", complaint), os::Style::error);
  }

  /// Moves all that the job keeps of its runs on by this one.
  void settle(Job& job) {
    job.claim.reset();
    job.fire_count += record_.status != RunStatus::skipped && record_.status != RunStatus::missed;
    job.tally.add(record_);
    if (alert_is_delivered_) job.tally.note_alert(record_);
    const bool asks_again = trigger_.resumed && record_.status == RunStatus::waiting;
    if (seen_ && !record_.went_wrong() && !asks_again) job.delivered = *seen_;
    if (seen_ && !record_.went_wrong() && record_.status != RunStatus::skipped)
      job.waiting_session = record_.status == RunStatus::waiting ? record_.session : "";
    if (record_.event > 0) settle_event(job, record_, agent_has_acted_);
    firing_.job.next = job.next;
  }

  Firing release() {
    alert_if_due();
    save([&] {
      update([this](Job& job) { settle(job); });
      store_.forget_alerts(firing_.job.id);
      if (record_.event > 0 && !record_.went_wrong()) unlink(payload().c_str());
    });
    alert_if_due();
    // Every tick will find this slot due again until the disk has room.
    if (save_error_ && has_new_alert_) store_.note_alert(firing_.job.id, slot());
    return firing_;
  }

  bool is_this_run(const RunRecord& other) const {
    return other.number == record_.number && std::chrono::abs(other.started - record_.started) < 1us;
  }

  /// Nothing is written for a job that was removed meanwhile, even if another has taken its id.
  void update(const std::function<void(Job&)>& change) const {
    store_.update(firing_.job.id, [&](Job& job) {
      if (job.claim && is_this_run(*job.claim)) change(job);
    });
  }

  const JobStore& store_;
  RunHistory history_;
  Firing firing_;
  RunRecord& record_;
  JobEnvironment surroundings_;
  Trigger trigger_;
  std::optional<std::string> seen_;  ///< for --if-changed
  bool agent_has_acted_ = false;
  bool may_have_mended_ = false;  ///< the agent may write, or has run a granted command
  bool alert_is_delivered_ = false;
  std::optional<Error> save_error_;
  bool has_alerted_ = false;
  bool has_new_alert_ = false;
};

}  // namespace

Firing perform_run(const JobStore& store, Job job, const os::Environment& environment, const Trigger& given) {
  return ClaimedRun(store, std::move(job), environment).perform(given);
}

void finish_killed_run(const JobStore& store, Job job, const os::Environment& environment) {
  ClaimedRun(store, std::move(job), environment).finish_killed_run();
}

void give_up_run(const JobStore& store, Job job, const os::Environment& environment, const Error& error) {
  ClaimedRun(store, std::move(job), environment).give_up(error);
}

}  // namespace zero::cron
