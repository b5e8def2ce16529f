#include "session/message_json.hpp"

#include <nlohmann/json.hpp>
#include "protocol/compaction.hpp"
#include "protocol/event_json.hpp"

namespace zero::session {
namespace {

Json with_images(Json payload, const std::vector<Image>& images) {
  for (const Image& image : images)
    payload["images"].push_back({{"mediaType", image.media_type}, {"data", image.base64}});
  return payload;
}

std::vector<Image> images_in(const Json& payload) {
  std::vector<Image> images;
  for (const Json& image : json::items(payload, "images"))
    images.push_back({json::text(image, "mediaType"), json::text(image, "data")});
  return images;
}

}  // namespace

Json payload_of(const UserMessage& user) {
  Json payload{{"role", "user"}, {"content", user.text}};
  if (user.text.starts_with(aside_mark)) payload["aside"] = user.is_aside;
  return with_images(std::move(payload), user.images);
}

Json payload_of(const AssistantMessage& assistant) {
  Json payload{{"role", "assistant"}, {"content", assistant.text}};
  for (const ToolCall& call : assistant.calls) payload["toolCalls"].push_back(payload_of(call));
  if (!assistant.native.json.empty()) {
    payload["native"] = {{"binding", assistant.native.binding}, {"json", assistant.native.json}};
  }
  return payload;
}

Json payload_of(const ToolCall& call) {
  return {{"id", call.id}, {"name", call.name}, {"arguments", call.arguments}};
}

Json payload_of(const ToolResult& result) {
  Json payload = result_json(result, result.output);
  payload["toolCallId"] = result.call_id;
  if (result.holds_instructions) payload["instructions"] = true;
  return with_images(std::move(payload), result.images);
}

/// In an older log without this field, only the text's prefix tells.
bool is_aside(const Json& payload) {
  return json::text(payload, "content").starts_with(aside_mark) && json::member(payload, "aside") != false;
}

UserMessage user_in(const Json& payload) {
  return {json::text(payload, "content"), images_in(payload), is_aside(payload)};
}

AssistantMessage assistant_in(const Json& payload) {
  const Json& native = json::member(payload, "native");
  AssistantMessage assistant{
      json::text(payload, "content"), {}, {json::text(native, "binding"), json::text(native, "json")}};
  for (const Json& call : json::items(payload, "toolCalls")) assistant.calls.push_back(call_in(call));
  return assistant;
}

ToolCall call_in(const Json& payload) {
  return {json::text(payload, "id"), json::text(payload, "name"), json::text(payload, "arguments")};
}

ToolResult result_in(const Json& payload) {
  ToolResult result = zero::result_in(payload);
  result.call_id = json::text(payload, "toolCallId");
  result.images = images_in(payload);
  result.holds_instructions = json::member(payload, "instructions") == true;
  return result;
}

}  // namespace zero::session
