#include "cron/claimed_run.hpp"

#include "approval/store.hpp"
#include "base/utf8.hpp"
#include "child/retry.hpp"
#include "config/directories.hpp"
#include "cron/history.hpp"
#include "cron/job_environment.hpp"
#include "cron/slash_command.hpp"
#include "os/atomic_file.hpp"
#include "os/stdio.hpp"
#include "os/temp_directory.hpp"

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

  Firing perform(std::optional<child::Flags> resumed) && {
    resumed_ = std::move(resumed);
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
      save([&] { write_record(); });
    }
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
  Instant slot() const { return record_.slot.value_or(whole_seconds(record_.started)); }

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
    const std::optional<std::string> input = resumed_ ? "" : input_if_wanted();
    if (!input) return;
    const child::RunSummary summary = run_agent(job, *input);
    firing_.answer = with_final_newline(summary.answer);
    keep_answer();
    if (summary.exit == Exit::waiting) return deliver_request(summary);
    if (summary.exit != Exit::done) throw Error(summary.exit, summary.reason);
    record_.exit = Exit::done;
    if (const std::string complaint = tell("--then", spec().then, firing_.answer); !complaint.empty())
      throw Error(complaint);
    end(RunStatus::ok, Exit::done, "");
  }

  void deliver_request(const child::RunSummary& summary) {
    const approval::Request request = approval::find_request(
        session::Store(config::Directories(surroundings_.for_agent()).data), summary.session_id);
    record_.approval = request.id;
    record_.exit = Exit::waiting;
    if (const std::string complaint = tell("--on-approval", spec().on_approval, request.shown());
        !complaint.empty())
      throw Error(concat(complaint, "; ", summary.reason));
    end(RunStatus::waiting, Exit::waiting, summary.reason);
  }

  child::RunSummary run_agent(const Job& job, const std::string& input) {
    const os::Environment environment = surroundings_.for_agent();
    // The prompt goes in a file, since arguments show in process listings. The file is beside the sessions,
    // since a job may be there to explain why /tmp is full.
    os::Environment beside_sessions;
    beside_sessions.set("TMPDIR", config::Directories(environment).data);
    os::TempDirectory temp(beside_sessions);
    os::write_private_file(temp.path() / "prompt", job.spec.prompt);
    child::Flags flags = flags_of(job.spec);
    flags.set("job", job.label()).set("session-title", "cron:" + job.id);
    flags.set("timeout", job.spec.timeout);
    if (!job.spec.prompt.empty()) flags.set("file", temp.path() / "prompt");
    const child::RetryPolicy policy{
        .attempts = job.spec.retries + 1,
        .backoff = {job.spec.retry_delay},
        .before_attempt = [this](child::ExecLaunch&) { return ++record_.attempts > 0; }};
    child::RunSummary total;
    child::run_with_retries({resumed_.value_or(flags), environment, job.spec.directory, input}, policy, total,
                            [&](const child::Event& event) {
                              record_.session = total.session_id;
                              record_.tokens = total.tokens.total();
                              record_.cost = total.cost;
                              if (std::holds_alternative<child::Started>(event))
                                update([&](Job& stored) { stored.claim = record_; });
                              if (const auto* warning = std::get_if<event::Warning>(&event))
                                warn(warning->message);
                            });
    return total;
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
    os::print_note(concat("zero: job ", firing_.job.label(), ": ", warning));
    if (record_.warnings.size() < max_kept_warnings) record_.warnings.push_back(std::move(warning));
  }

  /// What --if printed; nothing if it says that the slot is to be skipped.
  std::optional<std::string> input_if_wanted() {
    if (spec().condition.empty()) return "";
    const JobCommandResult result = surroundings_.run("--if", spec().condition, "", record_);
    throw_if_broken(result);
    if (result.status != 0) {
      end(RunStatus::skipped, std::nullopt, result.complaint);
      return std::nullopt;
    }
    if (result.fault) warn(result.fault_message);
    return trim(result.output).empty() ? "" : with_final_newline(result.output);
  }

  /// Runs --then or --on-failure, and returns a message if it failed.
  std::string tell(std::string_view flag, const std::string& script, std::string_view input) {
    if (script.empty()) return "";
    const JobCommandResult result = surroundings_.run(flag, script, input, record_);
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
    record_.duration = std::max(0ms, std::chrono::duration_cast<Duration>(os::now() - record_.started));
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

  void alert_if_failed() {
    if (!record_.went_wrong() || std::exchange(has_alerted_, true)) return;
    const std::string complaint = tell("--on-failure", spec().on_failure, record_.reason + '\n');
    if (!complaint.empty()) os::print_note(concat("zero: job ", firing_.job.label(), ": ", complaint));
    has_new_alert_ = true;
  }

  Firing release() {
    alert_if_failed();
    save([&] {
      update([&](Job& job) {
        job.claim.reset();
        job.fire_count += record_.status != RunStatus::skipped && record_.status != RunStatus::missed;
        firing_.job.next = job.next;
      });
      store_.forget_alerts(firing_.job.id);
    });
    alert_if_failed();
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
  std::optional<child::Flags> resumed_;
  std::optional<Error> save_error_;
  bool has_alerted_ = false;
  bool has_new_alert_ = false;
};

}  // namespace

Firing perform_run(const JobStore& store, Job job, const os::Environment& environment,
                   std::optional<child::Flags> resumed) {
  return ClaimedRun(store, std::move(job), environment).perform(std::move(resumed));
}

void finish_killed_run(const JobStore& store, Job job, const os::Environment& environment) {
  ClaimedRun(store, std::move(job), environment).finish_killed_run();
}

void give_up_run(const JobStore& store, Job job, const os::Environment& environment, const Error& error) {
  ClaimedRun(store, std::move(job), environment).give_up(error);
}

}  // namespace zero::cron
