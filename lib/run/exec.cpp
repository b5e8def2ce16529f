#include "run/exec.hpp"

#include <nlohmann/json.hpp>

#include "agent/agent.hpp"
#include "model/selection.hpp"
#include "os/signals.hpp"
#include "os/stdio.hpp"
#include "run/broadcast.hpp"
#include "run/console.hpp"
#include "run/dialogue.hpp"
#include "run/extensions.hpp"
#include "run/journal.hpp"
#include "run/model_setup.hpp"
#include "run/opening.hpp"
#include "run/rehearsal.hpp"
#include "run/task.hpp"
#include "run/tool_list.hpp"
#include "run/verification.hpp"
#include "run/workbench.hpp"
#include "run/worktree.hpp"
#include "session/recorder.hpp"
#include "undo/tracker.hpp"

namespace zero::run {
namespace {

constexpr int64_t default_max_turns = 80;

JsonSchema load_schema(const Path& path) {
  const std::string text = read_option_file("--output-schema", path, MiB);
  try {
    return JsonSchema(json::parse(text, json::Comments::allowed));
  } catch (const Error& error) {
    throw Error(Exit::usage, concat("--output-schema: ", path, ": ", error.what()));
  }
}

/// Wires the parts together. They are members, built in the order in which their faults should be reported,
/// so that finish() can tell of as many as were built.
class Run {
 public:
  Run(const Options& options, const os::Environment& environment)
      : options_(options), environment_(environment), console_(options, environment) {
    events_.add(console_);
    if (options.output != OutputFormat::text) events_.add(json_.emplace(options.output));
    if (!json_ && !console_.streams()) events_.drop_deltas();
    if (options.input.interactive) channel_.emplace(*json_, masker_);
  }

  agent::Outcome perform() {
    if (options_.timeout > 0ms) os::set_time_limit(options_.timeout);
    set_up();
    if (options_.list_tools) {
      print_tools(bench_->toolbox().available(), json_ ? &*json_ : nullptr);
      return {};
    }
    if (options_.output_schema) schema_.emplace(load_schema(setup_->folder / *options_.output_schema));
    if (replays_session()) rehearsal_.emplace(session::Store(setup_->folders.data), options_);
    const ChosenModel chosen =
        rehearsal_ ? replay_of("", "the session " + rehearsal_->id()) : choose_model(options_, *setup_);
    bench_->fit_results_to(chosen.info.context_window);
    std::optional<Task> task = first_task(chosen);
    if (!task) return {};
    Conversation& conversation =
        opening_.emplace(options_, *setup_, *bench_, *journal_, schema_ ? &*schema_ : nullptr).conversation();
    start(chosen, conversation, task->message());

    const int64_t max_turns =
        options_.max_turns.value_or(setup_->settings.get<int64_t>("maxTurns").value_or(default_max_turns));
    // A script's turns are all for the task, so none may go to a summary.
    agent::ContextWindow window(options_.replay ? INT32_MAX : chosen.info.context_window, *chosen.model,
                                *budget_, masker_.as_known(), events_);
    agent::Agent agent({conversation, journal_->earlier().essentials, window, bench_->toolbox(), *budget_,
                        masker_.as_known(), events_, demands(), max_turns});
    if (channel_) return converse(agent, chosen, conversation);
    return rehearsal_ ? rehearse(agent, conversation) : set_to_work(agent, std::move(*task));
  }

  void finish(const agent::Outcome& outcome) {
    if (bench_) bench_->processes().end_all();  // before undo takes its last look
    if (options_.list_tools && options_.output == OutputFormat::json && outcome.exit == Exit::done) return;
    event::RunEnded end = ending(outcome);
    if (bench_) end.refusals = bench_->toolbox().refusals();
    if (json_ || console_.lists_files(outcome.exit)) end.changed_files = changed_files();
    has_ended_ = true;
    events_.emit(end);
  }

 private:
  /// No event may follow the end, since the log is closed by then.
  void warn(const std::string& message) {
    has_ended_ ? os::print_note("zero: " + masker_.mask(message)) : events_.emit(event::Warning{message});
  }

  event::RunStarted beginning(const ChosenModel& chosen, const Conversation& conversation) {
    const session::Log* log = journal_->log();
    return {log ? log->id() : "", bench_->workspace().folder(),
            chosen.provider,      chosen.name,
            chosen.info.id,       bench_->level(),
            !options_.unsafe,     conversation};
  }

  event::RunEnded ending(const agent::Outcome& outcome) const {
    if (!budget_) return {.exit = outcome.exit, .reason = outcome.reason, .obstacles = outcome.obstacles};
    return {outcome.exit,    outcome.reason,   {}, budget_->requests(), budget_->tokens(),
            budget_->cost(), outcome.obstacles};
  }

  /// A failure to record them stops the run when the tracker hears of its end.
  std::vector<FileStat> changed_files() {
    try {
      return tracker_ ? tracker_->changed_files() : std::vector<FileStat>();
    } catch (const Failure&) {
      return {};
    }
  }

  /// In a worktree, config and trust are still those of the checkout that it was made from.
  void set_up() {
    options_ = journal_.emplace(options_, config::Folders(environment_).data).completed(options_);
    const Setup& setup = setup_.emplace(journal_->project().value_or(options_.bounds.folder),
                                        options_.trust_project, environment_, masker_, warn_);
    setup.trust.report(warn_);
    const bool moves = options_.worktree && !options_.list_tools && !journal_->project();
    if (moves) {
      options_ = with_paths_anchored(std::move(options_));
      options_.bounds.folder = enter_worktree(*options_.worktree, setup);
    }
    // A root's secrets are hidden from commands.
    if (moves || journal_->project()) options_.bounds.readable.push_back(setup.folder);
    options_ = with_extensions(std::move(options_), setup);
    bench_.emplace(options_, setup, events_, channel_ ? &*channel_ : nullptr);
  }

  bool replays_session() const {
    std::error_code absent;
    return options_.replay && session::is_valid_id(*options_.replay) &&
           !std::filesystem::exists(setup_->folder / *options_.replay, absent);
  }

  std::optional<Task> first_task(const ChosenModel& chosen) {
    if (channel_ && rehearsal_)
      throw Error(Exit::usage, "with --interactive, --replay takes a file of turns");
    if (channel_)
      return open_dialogue(*channel_, chosen, *bench_, journal_->log() ? journal_->log()->id() : "");
    return rehearsal_ ? Task(rehearsal_->task())
                      : read_task(options_.input, chosen.info, bench_->context(), warn_);
  }

  void start(const ChosenModel& chosen, const Conversation& conversation, const UserMessage& task) {
    const std::optional<std::string> unrecorded = journal_->open(options_, *setup_, chosen);
    session::Log* log = journal_->log();
    for (const auto& attachment : bench_->attachments()) events_.add(*attachment);
    if (log) keep_records(*log, task);
    if (Approvals* approvals = bench_->approvals()) approvals->begin(log);
    events_.add(budget_.emplace(options_.caps, chosen.info.price, journal_->account()));
    events_.on_delta = [this](size_t bytes) { budget_->note_delta(bytes); };
    for (const auto& attachment : bench_->attachments()) attachment->learn_budget(*budget_);
    events_.emit(beginning(chosen, conversation));
    if (unrecorded) warn_(*unrecorded);
    for (const std::string& damage : journal_->earlier().damage) warn_(damage);
    for (const auto& attachment : bench_->attachments()) attachment->begin(conversation);
  }

  void keep_records(session::Log& log, const UserMessage& task) {
    const bool commands_write = options_.unsafe || channel_ || bench_->level() > Level::read;
    events_.add(recorder_.emplace(log, labels(task), options_.session.depth));
    events_.add(tracker_.emplace(log, bench_->context(), setup_->folders, commands_write, events_));
    tracker_->processes_run = [this] { return bench_->processes().any_runs(); };
  }

  session::Labels labels(const UserMessage& task) {
    session::Labels labels = journal_->labels(options_, task);
    for (auto& [name, value] : labels) value = masker_.as_known().mask(value);
    labels.merge(opening_->labels());
    if (setup_->folder != bench_->workspace().folder()) labels["project"] = setup_->folder;
    return labels;
  }

  agent::Demands demands() {
    agent::Demands demands{.schema = schema_ ? &*schema_ : nullptr,
                           .verify_command = masker_.mask(options_.verify.value_or(""))};
    if (options_.verify) demands.verify = std::bind_front(&Run::verify, this);
    demands.objection_to = [this](std::string_view answer) -> std::optional<std::string> {
      for (const auto& attachment : bench_->attachments()) {
        if (std::optional<std::string> objection = attachment->objection_to(answer)) return objection;
      }
      return std::nullopt;
    };
    return demands;
  }

  agent::Verification verify(bool is_baseline) {
    if (tracker_) tracker_->before_command();
    const auto [outcome, output] =
        bench_->verify(*options_.verify, is_baseline ? baseline_timeout(options_.timeout) : 0ms);
    return {outcome.status, output.text, outcome.obstacles, outcome.died_of_obstacle,
            is_baseline ? Strings() : tests_among(changed_files(), *options_.verify)};
  }

  agent::Outcome set_to_work(agent::Agent& agent, Task task) {
    if (task.is_empty() && journal_->earlier().finished) return agent.repeat_answer();
    if (task.is_empty()) return agent.go_on(opening_->take_news());
    UserMessage message = hand_over(std::move(task), *journal_, *bench_, warn_);
    for (const std::string& news : opening_->take_news()) agent.tell(news);
    return agent.run(std::move(message));
  }

  agent::Outcome converse(agent::Agent& agent, const ChosenModel& chosen, const Conversation& conversation) {
    const auto record = [this](const Event& event) {
      if (tracker_) tracker_->emit(event);
      if (recorder_) recorder_->emit(event);
    };
    const auto work = [&](UserMessage message) {
      bench_->workspace().secrets().expire();
      message.text = expanded_message(std::move(message.text), options_, *setup_);
      return set_to_work(
          agent, task_from(std::move(message), options_.input, chosen.info, bench_->context(), warn_));
    };
    const auto close_run = [&](const agent::Outcome& outcome) {
      event::RunEnded end = ending({outcome.exit, masker_.mask(outcome.reason), outcome.obstacles});
      record(end);
      return end;
    };
    return Dialogue{*channel_, agent, work, [&] { record(beginning(chosen, conversation)); }, close_run}
        .hold();
  }

  agent::Outcome rehearse(agent::Agent& agent, Conversation& conversation) {
    rehearsal_->play(conversation, *bench_, events_);
    return std::holds_alternative<AssistantMessage>(conversation.messages().back()) ? agent.repeat_answer()
                                                                                    : agent::Outcome();
  }

  Options options_;
  const os::Environment& environment_;
  mask::Masker masker_;
  Broadcast events_{masker_.as_known()};
  bool has_ended_ = false;
  config::Warn warn_ = [this](const std::string& message) { warn(message); };
  Console console_;
  std::optional<JsonOutput> json_;
  std::optional<Channel> channel_;
  std::optional<Journal> journal_;
  std::optional<Setup> setup_;
  std::optional<Workbench> bench_;
  std::optional<JsonSchema> schema_;
  std::optional<Rehearsal> rehearsal_;
  std::optional<Opening> opening_;
  std::optional<usage::Budget> budget_;
  std::optional<session::Recorder> recorder_;
  std::optional<undo::Tracker> tracker_;
};

}  // namespace

Exit exec(const Options& options, const os::Environment& environment) {
  Run run(options, environment);
  agent::Outcome outcome;
  try {
    outcome = run.perform();
  } catch (const model::NoProvider& error) {
    outcome = {error.exit(), error.what(), {{Obstacle::Cause::no_provider, error.what()}}};
  } catch (const Failure& failure) {
    outcome = {failure.exit(), failure.what()};
  } catch (const std::exception& error) {
    outcome = {Exit::failure, concat("internal error: ", error.what())};
  }
  run.finish(outcome);
  return outcome.exit;
}

void report_usage_failure(OutputFormat format, const Failure& failure) {
  if (format != OutputFormat::text) JsonOutput(format).emit(event::RunEnded{failure.exit(), failure.what()});
}

}  // namespace zero::run
