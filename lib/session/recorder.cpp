#include "session/recorder.hpp"

#include <nlohmann/json.hpp>

#include "base/overloaded.hpp"
#include "base/version.hpp"
#include "protocol/event_json.hpp"
#include "session/message_json.hpp"

namespace zero::session {
namespace {

void record(Log& log, const event::MessageAdded& added) {
  std::visit(Overloaded{[](const ToolResults&) {},  // each was recorded as it came
                        [&](const auto& message) { log.append("message", payload_of(message)); }},
             added.message);
}

void record(Log& log, const event::Compacted& compacted) {
  log.append("session_compaction", {{"message", payload_of(compacted.summary)},
                                    {"compactableCount", compacted.dropped},
                                    {"preservedCount", compacted.kept},
                                    {"resultLimit", compacted.result_limit},
                                    {"byModel", compacted.by_model}});
}

void record(Log& log, const event::Elided& elided) {
  log.append("session_elision", {{"preservedCount", elided.plan.kept},
                                 {"latestResults", elided.plan.latest_results},
                                 {"file", elided.file}});
}

void record(Log& log, const event::ToolStarted& started) {
  Json payload = payload_of(started.call);
  payload["sideEffect"] = name_of(started.effect);
  log.append("tool_call", std::move(payload));
  // A server's word that its tool only reads is not enough, but a script's programs and powers are known.
  const bool has_no_effect = started.effect == SideEffect::none || started.effect == SideEffect::read ||
                             (started.effect == SideEffect::shell && started.only_reads);
  if (!has_no_effect) log.sync();
}

void record(Log& log, const event::ToolRefused& refusal) {
  Json payload = refusal_json(refusal);
  payload["toolCallId"] = refusal.call_id;
  log.append("permission_decision", std::move(payload));
}

void record(Log& log, const event::ToolFinished& finished) {
  log.append("tool_result", payload_of(finished.result));
}

void record(Log& log, const event::RanOutside& run) {
  log.append(run.has_ended ? "outside_end" : "outside_start", outside_json(run));
  if (!run.has_ended) log.sync();
}

void record(Log& log, const event::Usage& usage) {
  log.append("provider_usage", usage_json(usage));
}

void record(Log& log, const event::Retrying& retry) {
  log.append("retry", {{"attempt", retry.attempt}, {"message", retry.reason}});
}

void record(Log& log, const event::ModelSwitched& switched) {
  log.append("model_switch", switch_json(switched));
}

void record(Log& log, const event::Checked& checked) {
  log.append("check", check_json(checked));
}

void record(Log& log, const event::Warning& warning) {
  log.append("warning", {{"message", warning.message}});
}

/// Deltas are recorded as the message that they add up to.
template <typename Delta>
void record(Log& /*log*/, const Delta& /*delta*/) {}

}  // namespace

void Recorder::emit(const Event& event) {
  in_run_ |= std::holds_alternative<event::RunStarted>(event);
  if (std::holds_alternative<event::RunEnded>(event) && !std::exchange(in_run_, false)) return;
  const auto* added = std::get_if<event::MessageAdded>(&event);
  if (const auto* said = added ? std::get_if<AssistantMessage>(&added->message) : nullptr)
    hash_of_last_said_ = std::hash<std::string>()(said->text);
  if (std::exchange(broken_, true)) return;  // a log with a gap would tell another story
  record_or_stop([&] {
    std::visit(Overloaded{[this](const event::RunStarted& start) { record_start(start); },
                          [this](const event::Answered& answered) { record_answer(answered.text); },
                          [this](const event::RunEnded& end) { record_end(end); },
                          [this](const auto& kind) { record(log_, kind); }},
               event);
  });
  broken_ = false;
}

void Recorder::record_start(const event::RunStarted& start) {
  Json payload{{"version", format_version},    {"zero", version()},
               {"cwd", start.directory},       {"provider", start.provider},
               {"modelId", start.api_model},   {"level", name_of(start.level)},
               {"sandboxed", start.sandboxed}, {"system", start.conversation.system()}};
  for (const ToolSpec& tool : start.conversation.tools()) payload["tools"].push_back(tool.name);
  for (const auto& [name, value] : labels_) {
    if (!value.empty()) payload[name] = value;
  }
  if (depth_ > 0) payload["depth"] = depth_;
  log_.append("run_start", std::move(payload));
}

void Recorder::record_answer(std::string_view answer) {
  answer_ = answer;
  log_.sync();
}

/// The answer is nearly always the last message, and is then not stored twice.
void Recorder::record_end(const event::RunEnded& end) {
  Json payload = run_end_json(end);
  if (const std::optional<std::string> answer = std::exchange(answer_, std::nullopt))
    payload["answer"] = std::hash<std::string>()(*answer) == hash_of_last_said_ ? Json(true) : Json(*answer);
  log_.append("run_end", std::move(payload));
  log_.sync();
}

void record_or_stop(const std::function<void()>& write) {
  try {
    write();
  } catch (const Error& error) {
    throw Stop(Exit::failure, concat("the run cannot be recorded, so it stops: ", error.what()));
  }
}

}  // namespace zero::session
