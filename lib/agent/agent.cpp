#include "agent/agent.hpp"

#include <algorithm>
#include <span>

#include "base/utf8.hpp"

namespace zero::agent {
namespace {

constexpr int max_idle_rejections = 3;
constexpr size_t max_reason_cells = 300;

}  // namespace

void Agent::tell(std::string_view aside) {
  append(UserMessage{concat(aside_mark, parts_.masker.mask(aside))});
}

Outcome Agent::run(UserMessage task) {
  repeats_ = {};
  idle_rejections_ = 0;
  verified_ = false;
  earlier_refusals_ = parts_.toolbox.refusals().size();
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

Outcome Agent::go_on(Strings needs, const Strings& news) {
  earlier_needs_ = std::move(needs);
  const bool spoke_last = std::holds_alternative<AssistantMessage>(parts_.conversation.messages().back());
  for (const std::string& aside : news) tell(aside);
  if (spoke_last) tell("The run ended here. Finish the task, and give your whole answer.");
  return work();
}

Outcome Agent::repeat_answer() {
  const auto* said = std::get_if<AssistantMessage>(&parts_.conversation.messages().back());
  const std::optional<Outcome> outcome = said ? judge(said->text) : std::nullopt;
  return outcome ? *outcome : work();
}

Outcome Agent::work() {
  for (int64_t turn = 0; turn < parts_.max_turns; ++turn) {
    if (std::optional<Outcome> outcome = take_turn()) return with_refusals(std::move(*outcome));
  }
  return with_refusals(at_turn_limit());
}

std::optional<Outcome> Agent::take_turn() {
  Reply reply = parts_.window.complete(parts_.conversation, parts_.essentials);
  append(std::move(reply.message));
  const auto& said = std::get<AssistantMessage>(parts_.conversation.messages().back());

  if (!said.calls.empty()) return run_calls(std::vector(said.calls));
  if (reply.finish == Finish::paused) return std::nullopt;
  if (reply.finish == Finish::complete) return judge(said.text);
  if (reply.finish == Finish::refused)
    return Outcome{Exit::incomplete, "the answer was refused or filtered: " + reply.detail};
  if (!parts_.demands.schema && !said.text.empty()) parts_.events.emit(event::Answered{said.text});
  if (reply.finish == Finish::capped) throw parts_.budget.exhausted();
  return Outcome{Exit::incomplete,
                 concat("the answer was cut short by the model's limit (", reply.detail, ")")};
}

std::optional<Outcome> Agent::run_calls(const std::vector<ToolCall>& calls) {
  idle_rejections_ = 0;
  ToolResults batch = parts_.toolbox.run(calls);
  const bool circling = repeats_.add(calls, batch);
  append(std::move(batch));
  if (const std::optional<Surrender>& surrender = parts_.toolbox.surrender()) {
    const std::string reason = "the agent gave up: " + surrender->reason;
    if (surrender->flag.empty()) return Outcome{Exit::incomplete, reason};
    return Outcome{Exit::blocked, concat(reason, " (it needs ", surrender->flag, ")")};
  }
  if (!circling) return std::nullopt;
  return Outcome{Exit::incomplete, concat("stopped a loop: ", calls.front().name, " was called ",
                                          Repeats::max_rounds, " times over with the same result")};
}

std::optional<Outcome> Agent::judge(std::string_view answer) {
  const Demands& demands = parts_.demands;
  if (demands.schema) {
    answer = unfenced(answer);
    // What is checked is what will be printed.
    const std::optional<std::string> fault = schema_fault(*demands.schema, parts_.masker.mask(answer));
    parts_.events.emit(event::Checked{"output-schema", !fault});
    if (fault) {
      return send_back(
          concat("Your answer was rejected: ", *fault, "\nReply with only JSON that fits the schema."),
          "the answer does not fit --output-schema: " + *fault);
    }
  }
  if (const std::optional<std::string> output = verify_fault()) {
    return send_back(
        concat("You are not done, since `", demands.verify_command, "` fails:\n", *output,
               "\nFix the cause."),
        "--verify still fails: " + utf8::one_line(utf8::tail(*output, max_reason_cells), max_reason_cells));
  }
  if (const std::optional<std::string> objection =
          demands.objection_to ? demands.objection_to(answer) : std::nullopt) {
    return send_back("You are not done: " + *objection, "the answer was still objected to: " + *objection);
  }
  parts_.events.emit(event::Answered{answer});
  return Outcome{};
}

std::optional<Outcome> Agent::send_back(const std::string& complaint, std::string reason) {
  if (++idle_rejections_ > max_idle_rejections) return Outcome{Exit::incomplete, std::move(reason)};
  last_rejection_ = std::move(reason);
  tell(complaint);
  return std::nullopt;
}

Outcome Agent::at_turn_limit() {
  const std::string limit = concat("reached the limit of ", count_of(parts_.max_turns, "turn"));
  // The last turn may have finished the work and left no turn to say so.
  if (parts_.demands.verify && !parts_.demands.schema && idle_rejections_ == 0 && !verify_fault() &&
      !(parts_.demands.objection_to && parts_.demands.objection_to(""))) {
    parts_.events.emit(event::Warning{limit + " with no final answer, but --verify passes"});
    return {};
  }
  return {Exit::incomplete,
          concat(limit, idle_rejections_ > 0 ? ", and " + last_rejection_ : "", "; raise --max-turns")};
}

/// A refusal that a flag would have lifted means that the work may not be done, unless --verify says it is.
Outcome Agent::with_refusals(Outcome outcome) const {
  Strings needs = earlier_needs_;
  for (const event::ToolRefused& refusal : std::span(parts_.toolbox.refusals()).subspan(earlier_refusals_))
    needs.push_back(refusal.flag);
  Strings flags;
  for (const std::string& flag : needs) {
    if (!flag.empty() && std::ranges::find(flags, flag) == flags.end()) flags.push_back(flag);
  }
  if (flags.empty() || verified_ || outcome.exit == Exit::blocked) return outcome;
  return {Exit::blocked, concat(outcome.reason, outcome.reason.empty() ? "" : "; ",
                                "the task needed a permission that the run lacked: ", join(flags, ", "))};
}

/// The command's output if it fails.
std::optional<std::string> Agent::verify_fault() {
  if (!parts_.demands.verify) return std::nullopt;
  const ToolOutput output = parts_.demands.verify();
  verified_ = !output.failed;
  parts_.events.emit(event::Checked{"verify", verified_});
  return verified_ ? std::nullopt : std::optional(output.text);
}

void Agent::append(Message message) {
  parts_.essentials.note(message);
  parts_.conversation.append(std::move(message));
  parts_.events.emit(event::MessageAdded{parts_.conversation.messages().back()});
}

}  // namespace zero::agent
