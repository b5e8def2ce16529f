#include "model/replay_model.hpp"

#include <nlohmann/json.hpp>

#include "base/utf8.hpp"
#include "model/wire.hpp"

namespace zero::model {
namespace {

AssistantMessage parse_turn(std::string_view line, size_t number) {
  const Json turn = json::parse(line);
  AssistantMessage message{json::text(turn, "text")};
  for (const Json& call : json::items(turn, "toolCalls")) {
    if (json::text(call, "name").empty()) throw Error("each of toolCalls needs a name");
    message.calls.push_back({concat("call_", number, "_", message.calls.size() + 1), json::text(call, "name"),
                             call.contains("arguments") ? arguments_text(call["arguments"]) : "{}"});
  }
  if (message.text.empty() && message.calls.empty())
    throw Error("a turn is an object with text, toolCalls or both");
  for (const auto& [key, value] : turn.items()) {
    if (key != "text" && key != "toolCalls") throw Error(concat("unknown field '", key, "'"));
  }
  return message;
}

}  // namespace

ReplayModel::ReplayModel(std::string_view script, std::string name) : name_(std::move(name)) {
  script = utf8::without_bom(script);
  for (size_t number = 1; !script.empty(); ++number) {
    const std::string_view line = trim(take_line(script));
    try {
      if (!line.empty()) turns_.push_back(parse_turn(line, number));
    } catch (const Error& error) {
      throw Error(Exit::usage, concat(name_, ":", number, ": ", replace_all(error.what(), "line 1, ", "")));
    }
  }
}

Reply ReplayModel::complete(const Conversation& /*conversation*/, std::optional<int64_t> /*max_output*/,
                            EventSink& events) {
  if (turns_.empty()) throw Error(Exit::incomplete, name_ + " has no more turns, and the run needs one");
  Reply reply{std::move(turns_.front())};
  turns_.pop_front();
  if (!reply.message.text.empty()) events.emit(event::Text{reply.message.text});
  events.emit(event::TurnEnded{});
  return reply;
}

}  // namespace zero::model
