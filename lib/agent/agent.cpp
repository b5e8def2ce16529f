#include "agent/agent.hpp"

#include <algorithm>

#include "base/utf8.hpp"

namespace zero::agent {
namespace {

constexpr int max_idle_rejections = 3;
constexpr int rejections_before_escalating = 2;
constexpr int64_t most_turns_after_warning = 5;
constexpr size_t max_reason_cells = 300;

using Check = event::Checked::Check;

}  // namespace

void Agent::tell(std::string_view text) {
  append(aside(parts_.masker.mask(text)));
}

Outcome Agent::run(UserMessage task) {
  repeats_ = {};
  idle_rejections_ = rejections_ = 0;
  verification_.reset();
  parts_.window.begin_task();
  append(std::move(task));
  at_work_ = true;
  Outcome outcome = work();
  at_work_ = false;
  return outcome;
}

Outcome Agent::compact() {
  if (parts_.window.compact_now(parts_.conversation, parts_.essentials)) return {};
  return {Exit::incomplete, "the conversation is too short to gain from compacting"};
}

bool Agent::cut_short() {
  if (!std::exchange(at_work_, false)) return false;
  const auto* said = std::get_if<AssistantMessage>(&parts_.conversation.messages().back());
  if (!said) parts_.events.emit(event::TextDiscarded{});
  if (said && !said->calls.empty()) append(parts_.toolbox.cut_short(said->calls));
  return true;
}

Outcome Agent::resume(const Strings& news) {
  const Message& last = parts_.conversation.messages().back();
  const auto* user = std::get_if<UserMessage>(&last);
  const bool was_cut_off = std::holds_alternative<ToolResults>(last) || (user && !user->is_aside);
  for (const std::string& aside : news) tell(aside);
  if (!was_cut_off) tell("The run ended here. Finish the task, and give your whole answer.");
  return work();
}

Outcome Agent::resume_with(const ToolCall& call, const Strings& news) {
  for (const std::string& aside : news) tell(aside);
  if (const std::optional<Outcome> hopeless = take_baseline()) return *hopeless;
  append(AssistantMessage{.calls = {call}});
  const std::optional<Outcome> outcome = run_calls({call});
  return weigh_obstacles(outcome ? *outcome : take_turns());
}

Outcome Agent::repeat_answer() {
  const auto* said = std::get_if<AssistantMessage>(&parts_.conversation.messages().back());
  const std::optional<Outcome> outcome = said ? judge(said->text) : std::nullopt;
  return outcome ? *outcome : weigh_obstacles(take_turns());
}

Outcome Agent::work() {
  const std::optional<Outcome> hopeless = take_baseline();
  return hopeless ? *hopeless : weigh_obstacles(take_turns());
}

/// A task keeps its baseline when it is resumed, since the work done so far may have changed the result.
std::optional<Outcome> Agent::take_baseline() {
  const Requirements& requirements = parts_.requirements;
  std::optional<Baseline>& baseline = parts_.essentials.baseline;
  if (!requirements.verify || (baseline && baseline->command == requirements.verify_command))
    return std::nullopt;
  const Verification before = requirements.verify(true);
  if (before.died_of_obstacle) {
    const std::string output = utf8::one_line(utf8::tail(before.output, max_reason_cells), max_reason_cells);
    return blame_obstacles(
        {Exit::blocked, "--verify cannot pass in the sandbox, so the model was not asked: " + output},
        before.obstacles);
  }
  baseline = Baseline{requirements.verify_command, before.status.has_value() && before.status != 0};
  if (before.status) {
    parts_.events.emit(event::Checked{Check::verify_baseline, !baseline->failed, baseline->command});
  } else {
    parts_.events.emit(
        event::Warning{"--verify took too long before the work started, so a pass will prove nothing"});
  }
  tell(concat("Before any change, `", requirements.verify_command, "` ",
              before.status == 0 ? "passes." : "gives:\n" + before.output));
  return std::nullopt;
}

Outcome Agent::take_turns() {
  const int64_t warning_at = std::clamp<int64_t>(parts_.max_turns / 2, 1, most_turns_after_warning);
  for (int64_t left = parts_.max_turns; left > 0 && !parts_.must_wait(); --left) {
    if (left == warning_at) {
      tell(left == 1
               ? "This is your last turn, so give your answer now."
               : concat("You have ", left, " turns left. Finish what matters most, and answer in the last."));
    }
    if (std::optional<Outcome> outcome = take_turn()) return std::move(*outcome);
  }
  return parts_.must_wait() ? Outcome{Exit::waiting} : at_turn_limit();
}

std::optional<Outcome> Agent::take_turn() {
  const JsonSchema* schema = parts_.requirements.schema;
  Reply reply =
      parts_.window.complete(parts_.conversation, parts_.essentials, schema ? &schema->document() : nullptr);
  append(std::move(reply.message));
  const auto& said = std::get<AssistantMessage>(parts_.conversation.messages().back());

  if (!said.calls.empty()) return run_calls(std::vector(said.calls));
  if (reply.finish == Finish::paused) return std::nullopt;
  if (reply.finish == Finish::complete) return judge(said.text);
  if (reply.finish == Finish::refused)
    return Outcome{Exit::incomplete, "the answer was refused or filtered: " + reply.detail};
  if (!parts_.requirements.schema && !said.text.empty()) parts_.events.emit(event::Answered{said.text});
  if (reply.finish == Finish::capped) throw parts_.budget.exhausted();
  if (reply.finish == Finish::unknown) {
    return Outcome{Exit::incomplete, concat("the model stopped for a reason that zero does not know (",
                                            utf8::one_line(reply.detail, max_reason_cells), ")")};
  }
  return Outcome{Exit::incomplete,
                 concat("the answer was cut short by the model's limit (", reply.detail, ")")};
}

std::optional<Outcome> Agent::run_calls(const std::vector<ToolCall>& calls) {
  idle_rejections_ = 0;
  ToolResults batch = parts_.toolbox.run(calls);
  const bool circling = repeats_.add(calls, batch);
  const auto has_called = [&](std::string_view tool) {
    return std::ranges::any_of(
        batch.results, [&](const ToolResult& result) { return result.name == tool && !result.failed; });
  };
  const bool wants_help = has_called(escalation_tool_name);
  // A model that falls silent in the turn in which a call fails has not seen that failure.
  const bool falls_silent = has_called(silence_tool_name);
  const bool has_failure = std::ranges::any_of(batch.results, &ToolResult::failed);
  append(std::move(batch));
  if (const std::optional<std::string>& reason_for_giving_up = parts_.toolbox.reason_for_giving_up())
    return Outcome{Exit::incomplete, "the agent gave up: " + *reason_for_giving_up};
  if (falls_silent && !has_failure && !parts_.must_wait()) return judge(std::nullopt);
  if (falls_silent && has_failure) tell("The run goes on, since a call of that turn failed.");
  if (wants_help && escalate("the model asked for a stronger one")) return std::nullopt;
  if (wants_help) tell("There is no stronger model, so go on yourself.");
  if (!circling) return std::nullopt;
  if (parts_.escalates_when_stuck &&
      escalate(concat("the model is repeating its call of ", calls.front().name)))
    return std::nullopt;
  return success_if_proven(
      {Exit::incomplete, concat("stopped a loop: ", calls.front().name, " was called ",
                                LoopDetector::max_rounds, " times over with the same result")});
}

/// Nothing is `said` by a model that has nothing to report.
std::optional<Outcome> Agent::judge(std::optional<std::string_view> said) {
  const Requirements& requirements = parts_.requirements;
  std::string_view answer = said.value_or("");
  if (requirements.schema && said) {
    answer = unfenced(answer);
    // The masked answer is validated, since that is what will be printed.
    const std::optional<std::string> fault = schema_fault(*requirements.schema, parts_.masker.mask(answer));
    parts_.events.emit(event::Checked{Check::output_schema, !fault});
    if (fault) {
      return reject(
          concat("Your answer was rejected: ", *fault, "\nReply with only JSON that fits the schema."),
          "the answer does not fit --output-schema: " + *fault);
    }
  }
  if (requirements.verify && !verify()) {
    const std::string& output = verification_->output;
    return reject(
        concat("You are not done, since `", requirements.verify_command, "` fails:\n", output,
               "\nFix the cause."),
        "--verify still fails: " + utf8::one_line(utf8::tail(output, max_reason_cells), max_reason_cells));
  }
  if (const std::optional<std::string> objection =
          requirements.objection_to ? requirements.objection_to(answer) : std::nullopt) {
    return send_back("You are not done: " + *objection, "the answer was still objected to: " + *objection);
  }
  if (said) parts_.events.emit(event::Answered{answer});
  return Outcome{};
}

std::optional<Outcome> Agent::reject(const std::string& complaint, std::string reason) {
  if (parts_.escalates_when_stuck && ++rejections_ >= rejections_before_escalating) escalate(reason);
  return send_back(complaint, std::move(reason));
}

bool Agent::escalate(const std::string& why) {
  if (!parts_.window.escalate(why)) return false;
  repeats_ = {};
  idle_rejections_ = rejections_ = 0;
  tell("You are a stronger model, and take over from here. The turns above were another's, which got stuck.");
  return true;
}

std::optional<Outcome> Agent::send_back(const std::string& complaint, std::string reason) {
  if (++idle_rejections_ > max_idle_rejections) return Outcome{Exit::incomplete, std::move(reason)};
  last_rejection_ = std::move(reason);
  tell(complaint);
  return std::nullopt;
}

Outcome Agent::at_turn_limit() {
  Outcome outcome =
      success_if_proven({Exit::incomplete, concat("reached the limit of ", count_of(parts_.max_turns, "turn"),
                                                  idle_rejections_ > 0 ? ", and " + last_rejection_ : "")});
  if (outcome.exit != Exit::done) outcome.reason += "; raise --max-turns";
  ask_for_closing_account();
  return outcome;
}

/// The request keeps its tools, so that the provider's cache still serves it, but no call is run.
void Agent::ask_for_closing_account() {
  tell("No turns are left, and no tool will run. Say briefly what is done and what is left to do.");
  try {
    AssistantMessage said = parts_.window.complete(parts_.conversation, parts_.essentials, nullptr).message;
    if (trim(said.text).empty()) return;
    const std::string account = said.text;
    append(said.calls.empty() ? std::move(said) : AssistantMessage{account});
    // With a schema, stdout must hold nothing that has not been validated.
    parts_.events.emit(parts_.requirements.schema
                           ? Event(event::Warning{"the agent's closing account: " + account})
                           : Event(event::Answered{account}));
  } catch (const Error& error) {
    parts_.events.emit(event::Warning{concat("there is no closing account: ", error.what())});
  }
}

/// The last turn may have finished the work and left no turn to say so.
Outcome Agent::success_if_proven(Outcome failure) {
  const Requirements& requirements = parts_.requirements;
  const std::optional<Baseline>& baseline = parts_.essentials.baseline;
  if (!requirements.verify || !baseline || !baseline->failed || requirements.schema || idle_rejections_ > 0 ||
      !verify() || (requirements.objection_to && requirements.objection_to("")))
    return failure;
  parts_.events.emit(event::Warning{failure.reason + " with no final answer, but --verify now passes"});
  return {};
}

/// After an obstacle, an answer alone is not success: it may say no more than "I could not".
Outcome Agent::weigh_obstacles(Outcome outcome) {
  Obstacles obstacles = parts_.essentials.obstacles;
  if (verification_ && verification_->status != 0)
    obstacles.insert(obstacles.end(), verification_->obstacles.begin(), verification_->obstacles.end());
  if (obstacles.empty() || parts_.must_wait() || (outcome.exit == Exit::done && is_proven())) return outcome;
  if (outcome.exit == Exit::done) {
    const std::optional<Statement> word = statement();
    if (word && word->done) return outcome;
    if (word) outcome = {Exit::incomplete, "the agent says that the task was not done: " + word->reason};
  }
  return blame_obstacles(std::move(outcome), std::move(obstacles));
}

std::optional<Statement> Agent::statement() {
  try {
    std::optional<Statement> word =
        ask_whether_done(parts_.window, parts_.conversation, parts_.essentials.obstacles);
    if (word) parts_.events.emit(event::Checked{Check::task_done, word->done, word->reason});
    return word;
  } catch (const Error& error) {
    // The answer has been given, so a failure here must not have a scheduler run the task again.
    parts_.events.emit(
        event::Warning{concat("the agent could not say whether the task was done: ", error.what())});
    return std::nullopt;
  }
}

bool Agent::verify() {
  const Verification& result = verification_.emplace(parts_.requirements.verify(false));
  const bool passed = result.status == 0;
  parts_.events.emit(event::Checked{Check::verify, passed, "", result.changed_tests});
  if (passed && !result.changed_tests.empty()) {
    parts_.events.emit(
        event::Warning{"--verify passes, but the run added or changed tests or build scripts: " +
                       join(result.changed_tests, ", ")});
  }
  return passed;
}

/// A command that passed before the work started proves nothing by passing after it.
bool Agent::is_proven() const {
  const std::optional<Baseline>& baseline = parts_.essentials.baseline;
  return verification_ && verification_->status == 0 && baseline && baseline->failed &&
         baseline->command == parts_.requirements.verify_command;
}

void Agent::append(Message message) {
  parts_.essentials.note(message);
  parts_.conversation.append(std::move(message));
  parts_.events.emit(event::MessageAdded{parts_.conversation.messages().back()});
}

}  // namespace zero::agent
