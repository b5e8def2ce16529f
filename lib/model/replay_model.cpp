#include "model/replay_model.hpp"

#include <nlohmann/json.hpp>

#include "base/json_lines.hpp"
#include "model/wire.hpp"

namespace zero::model {
namespace {

AssistantMessage parse_turn(const Json& turn, size_t number) {
  json::allow_only(turn, {"text", "toolCalls"});
  AssistantMessage message{json::text(turn, "text")};
  for (const Json& call : json::items(turn, "toolCalls")) {
    json::allow_only(call, {"name", "arguments"});
    if (json::text(call, "name").empty()) throw Error("each of toolCalls needs a name");
    message.calls.push_back({concat("call_", number, "_", message.calls.size() + 1), json::text(call, "name"),
                             call.contains("arguments") ? arguments_text(call["arguments"]) : "{}"});
  }
  if (message.text.empty() && message.calls.empty()) throw Error("a turn needs text, toolCalls or both");
  return message;
}

}  // namespace

ReplayModel::ReplayModel(std::string_view script, std::string name) : name_(std::move(name)) {
  json::for_each_line(script, name_,
                      [&](const Json& turn) { turns_.push_back(parse_turn(turn, turns_.size() + 1)); });
}

Reply ReplayModel::complete(const Conversation& /*conversation*/, const Json* /*answer_schema*/,
                            Meter& /*meter*/, EventSink& events) {
  if (turns_.empty()) throw Error(Exit::incomplete, name_ + " has no more turns, and the run needs one");
  Reply reply{std::move(turns_.front())};
  turns_.pop_front();
  if (!reply.message.text.empty()) events.emit(event::Text{reply.message.text});
  events.emit(event::TurnEnded{});
  return reply;
}

}  // namespace zero::model
