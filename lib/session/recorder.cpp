#include "session/recorder.hpp"

#include <nlohmann/json.hpp>

#include "base/version.hpp"
#include "protocol/event_json.hpp"

namespace zero::session {
namespace {

void record(Log& log, const event::RunStarted& start) {
  Json tools = Json::array();
  for (const ToolSpec& tool : start.conversation.tools()) tools.push_back(tool.name);
  log.append("run_start", {{"version", format_version},
                           {"zero", version()},
                           {"cwd", start.folder},
                           {"provider", start.provider},
                           {"model", start.api_model},
                           {"level", name_of(start.level)},
                           {"sandboxed", start.sandboxed},
                           {"system", start.conversation.system()},
                           {"tools", std::move(tools)}});
}

void record(Log& log, const UserMessage& user) {
  Json payload{{"role", "user"}, {"content", user.text}};
  for (const Image& image : user.images)
    payload["images"].push_back({{"mediaType", image.media_type}, {"data", image.base64}});
  log.append("message", std::move(payload));
}

void record(Log& log, const AssistantMessage& assistant) {
  Json payload{{"role", "assistant"}, {"content", assistant.text}};
  for (const ToolCall& call : assistant.calls) {
    payload["toolCalls"].push_back({{"id", call.id}, {"name", call.name}, {"arguments", call.arguments}});
  }
  if (!assistant.native.json.empty())
    payload["native"] = {{"binding", assistant.native.binding}, {"json", assistant.native.json}};
  log.append("message", std::move(payload));
}

/// Each was recorded as it came.
void record(Log& /*log*/, const ToolResults& /*batch*/) {}

void record(Log& log, const event::MessageAdded& added) {
  std::visit([&](const auto& message) { record(log, message); }, added.message);
}

void record(Log& log, const event::ToolStarted& started) {
  log.append("tool_call",
             {{"id", started.call.id}, {"name", started.call.name}, {"arguments", started.call.arguments}});
  if (started.effect != SideEffect::none && started.effect != SideEffect::read) log.sync();
}

void record(Log& log, const event::ToolRefused& refusal) {
  Json payload = refusal_json(refusal);
  payload["toolCallId"] = refusal.call_id;
  log.append("permission_decision", std::move(payload));
}

void record(Log& log, const event::ToolFinished& finished) {
  Json payload = result_json(finished.result, finished.result.output);
  payload["toolCallId"] = finished.result.call_id;
  log.append("tool_result", std::move(payload));
}

void record(Log& log, const event::Usage& usage) {
  log.append("provider_usage", usage_json(usage));
}

void record(Log& log, const event::Retrying& retry) {
  log.append("retry", {{"attempt", retry.attempt}, {"message", retry.reason}});
}

void record(Log& log, const event::Checked& checked) {
  log.append("check", {{"name", checked.check}, {"passed", checked.passed}});
}

void record(Log& log, const event::Warning& warning) {
  log.append("warning", {{"message", warning.message}});
}

void record(Log& log, const event::Answered& /*answered*/) {
  log.sync();
}

void record(Log& log, const event::RunEnded& end) {
  log.append("run_end", run_end_json(end));
  log.sync();
}

/// Deltas are recorded as the message that they add up to.
template <typename Delta>
void record(Log& /*log*/, const Delta& /*delta*/) {}

}  // namespace

void Recorder::emit(const Event& event) {
  if (broken_) return;
  try {
    std::visit([this](const auto& kind) { record(log_, kind); }, event);
  } catch (const Error& error) {
    broken_ = true;  // another line would be glued to the torn one
    throw Stop(Exit::failure, concat("the run cannot be recorded, so it stops: ", error.what()));
  }
}

}  // namespace zero::session
