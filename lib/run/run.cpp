#include "run/run.hpp"

#include "approval/store.hpp"
#include "base/utf8.hpp"
#include "config/policy.hpp"
#include "model/selection.hpp"
#include "run/verification.hpp"

namespace zero::run {

namespace {

constexpr size_t longest_summary = 200;
constexpr size_t longest_explanation = 4 * KiB;

}  // namespace

Run::Run(const Parts& parts, const UserMessage& first_task)
    : parts_(parts),
      start_(parts.plan, parts.setup, parts.bench, parts.journal, parts.schema),
      why_unrecorded_(parts.journal.open(parts.plan, parts.setup, parts.model)),
      budget_(parts.plan.caps, parts.model.info.price, parts.journal.account()),
      window_(
          *parts.model.model, budget_, masker_.as_known(), events_,
          [this](std::string_view text) { return archive(text, parts_.journal.log(), bench_.context()); }),
      agent_({start_.conversation(), parts.journal.earlier().essentials, window_, bench_.toolbox(), budget_,
              masker_.as_known(), events_, requirements(), parts.plan.max_turns,
              !parts.plan.escalations.empty(), [this] { return bench_.asker().pending().has_value(); }}) {
  session::Log* log = parts.journal.log();
  if (!log && parts.plan.mode == setup::Mode::spec)
    throw Error(Exit::setup, "--use-spec needs a session, but " + why_unrecorded_.value_or(""));
  if (!log) return;
  bench_.asker().has_session = true;
  session::Labels labels = parts.journal.labels(parts.plan, first_task);
  for (auto& [name, value] : labels) value = masker_.as_known().mask(value);
  labels.merge(start_.labels());
  if (parts.setup.directory != bench_.workspace().directory()) labels["project"] = parts.setup.directory;
  recorder_.emplace(*log, labels, options_.session.depth);
  const bool commands_write = options_.unsafe || options_.input.interactive || bench_.level() > Level::read;
  tracker_.emplace(*log, bench_.context(), parts.setup.directories, commands_write, events_);
  settle_earlier_request(*log);
}

/// An approval is used up before its call runs, so that no crash can have that run twice.
void Run::settle_earlier_request(session::Log& log) {
  using State = approval::Request::State;
  if (!options_.approved.empty()) {
    approval::Request approved = approval::decide(log, options_.approved, State::approved);
    bench_.gatekeeper().aim_at(approved.targets);
    approved_call_ = bench_.asker().let_pass(std::move(approved));
    return start_.add_news("A person has approved it, so it runs now, once, and nothing else with it.");
  }
  const auto request = log.summary().status == "waiting"
                           ? approval::request_of(session::Store(parts_.setup.directories.data), log.id())
                           : std::nullopt;
  if (!request || request->state == State::approved) return;
  if (request->state == State::pending) {
    approval::decide(log, request->id, State::withdrawn);
    parts_.setup.warn(
        concat("the session goes on, so its request for ", request->summary(), " is withdrawn"));
  }
  start_.add_news(
      request->state == State::denied
          ? concat("A person has refused it", request->note.empty() ? "." : ": ", masker_.mask(request->note))
          : "Nobody has approved it, so it has not run.");
}

/// A run that was stopped, or has failed, leaves no request: what it saw may be only half of the story.
void Run::leave_request(agent::Outcome& outcome) {
  std::optional<approval::Request>& request = bench_.asker().pending();
  if (outcome.exit != Exit::waiting && outcome.exit != Exit::done && outcome.exit != Exit::incomplete)
    request.reset();
  if (!request) return;
  for (const Message& message : start_.conversation().messages()) {
    if (const auto* turn = std::get_if<AssistantMessage>(&message)) request->explanation = trim(turn->text);
  }
  request->explanation = utf8::head(masker_.as_known().mask(request->explanation), longest_explanation);
  request->targets = bench_.gatekeeper().targets();
  approval::submit(*parts_.journal.log(), *request);
  outcome = {Exit::waiting, concat(utf8::one_line(request->summary(), longest_summary),
                                   " waits for approval; see zero approvals show ", request->id)};
}

Exit Run::perform(const std::function<agent::Outcome()>& work) {
  agent::Outcome outcome;
  try {
    start();
    outcome = work();
  } catch (const std::exception& error) {
    outcome = outcome_of(error);
  }
  try {
    bench_.processes().end_all();  // before undo takes its last look
    leave_request(outcome);
  } catch (const std::exception& error) {
    outcome = outcome_of(error);
  }
  outcome.reason = config::with_ceiling_named(outcome.reason, parts_.setup.settings);
  event::RunEnded end = ending(outcome);
  if (outcome.exit == Exit::waiting) end.approval_id = bench_.asker().pending()->id;
  end.refusals = bench_.toolbox().refusals();
  if (parts_.reporter.wants_files(outcome.exit)) end.changed_files = changed_files();
  return parts_.reporter.end(end);
}

void Run::start() {
  for (const auto& attachment : bench_.attachments()) events_.add(*attachment);
  if (recorder_) events_.add(*recorder_);
  if (tracker_) events_.add(*tracker_);
  events_.add(budget_);
  events_.on_delta = [this](size_t bytes) { budget_.note_delta(bytes); };
  if (interactive::Approvals* approvals = bench_.approvals()) approvals->begin(parts_.journal.log());
  for (const auto& attachment : bench_.attachments()) attachment->learn_budget(budget_);
  events_.emit(beginning());
  if (why_unrecorded_) parts_.setup.warn(*why_unrecorded_);
  for (const std::string& damage : parts_.journal.earlier().damage) parts_.setup.warn(damage);
  for (const auto& attachment : bench_.attachments()) attachment->begin(start_.conversation());
}

agent::Outcome Run::work_on(Task task) {
  if (approved_call_) return agent_.resume_with(*approved_call_, start_.take_news());
  if (task.is_empty())
    return parts_.journal.earlier().finished ? agent_.repeat_answer() : agent_.resume(start_.take_news());
  run_inline_commands(task, bench_);
  UserMessage message = hand_over(std::move(task), parts_.journal, bench_, parts_.setup.warn);
  for (const std::string& news : start_.take_news()) agent_.tell(news);
  return agent_.run(std::move(message));
}

agent::Outcome Run::replay(SessionReplay& session) {
  Conversation& conversation = start_.conversation();
  session.play(conversation, bench_, events_);
  return std::holds_alternative<AssistantMessage>(conversation.messages().back()) ? agent_.repeat_answer()
                                                                                  : agent::Outcome();
}

event::RunStarted Run::beginning() {
  const session::Log* log = parts_.journal.log();
  const ChosenModel& model = parts_.model;
  return {log ? log->id() : "", bench_.workspace().directory(),
          model.provider,       model.name,
          model.info.id,        bench_.level(),
          !options_.unsafe,     start_.conversation()};
}

event::RunEnded Run::ending(const agent::Outcome& outcome) const {
  return {outcome.exit,   outcome.reason,   {}, budget_.requests(), budget_.tokens(),
          budget_.cost(), outcome.obstacles};
}

agent::Requirements Run::requirements() {
  agent::Requirements requirements{.schema = parts_.schema};
  if (parts_.plan.verify) {
    requirements.verify_command = masker_.mask(*parts_.plan.verify);
    requirements.verify = std::bind_front(&Run::verify, this);
  }
  requirements.objection_to = [this](std::string_view answer) -> std::optional<std::string> {
    if (parts_.plan.mode == setup::Mode::spec) return "no spec was handed in with submit_spec";
    for (const auto& attachment : bench_.attachments()) {
      if (std::optional<std::string> objection = attachment->objection_to(answer)) return objection;
    }
    return std::nullopt;
  };
  return requirements;
}

agent::Verification Run::verify(bool is_baseline) {
  if (tracker_) tracker_->before_command();
  const auto [outcome, output] =
      bench_.verify(*parts_.plan.verify, is_baseline ? baseline_timeout(parts_.plan.timeout) : 0ms);
  return {outcome.status, output.text, outcome.obstacles, outcome.died_of_obstacle,
          is_baseline ? Strings() : tests_among(changed_files(), *parts_.plan.verify)};
}

/// If the changes can't be recorded, the tracker stops the run when it gets the last event.
std::vector<FileStat> Run::changed_files() {
  try {
    return tracker_ ? tracker_->changed_files() : std::vector<FileStat>();
  } catch (const std::exception&) {
    return {};
  }
}

agent::Outcome outcome_of(const std::exception& error) {
  const auto* failure = dynamic_cast<const Failure*>(&error);
  if (!failure) return {Exit::failure, concat("internal error: ", error.what())};
  agent::Outcome outcome{failure->exit(), error.what()};
  if (dynamic_cast<const model::NoProvider*>(failure))
    outcome.obstacles = {{Obstacle::Cause::no_provider, error.what()}};
  return outcome;
}

}  // namespace zero::run
