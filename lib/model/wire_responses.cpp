// The OpenAI Responses API, used without its server-side state.
#include <nlohmann/json.hpp>

#include "model/schema_dialect.hpp"
#include "model/wire.hpp"

namespace zero::model {
namespace {
namespace responses_api {

constexpr int64_t smallest_cap = 16;

void add(Json& input, const Query& /*query*/, const UserMessage& user) {
  Json content = Json::array({{{"type", "input_text"}, {"text", user.text}}});
  for (const Image& image : user.images) {
    content.push_back({{"type", "input_image"}, {"image_url", data_url(image)}, {"detail", "auto"}});
  }
  input.push_back({{"role", "user"}, {"content", std::move(content)}});
}

void add(Json& input, const Query& query, const AssistantMessage& assistant) {
  if (const Json native = query.native(assistant); native.is_array()) {
    input.insert(input.end(), native.begin(), native.end());
    return;
  }
  // With no item ids: the server rejects an id whose reasoning item is missing.
  if (!assistant.text.empty()) input.push_back({{"role", "assistant"}, {"content", assistant.text}});
  for (const ToolCall& call : assistant.calls) {
    input.push_back({{"type", "function_call"},
                     {"call_id", portable_call_id(call.id)},
                     {"name", call.name},
                     {"arguments", sendable_arguments(call.arguments)}});
  }
}

void add(Json& input, const Query& query, const ToolResults& batch) {
  for (const ToolResult& result : batch.results) {
    const auto made_the_call = [&](const Json& item) {
      return json::text(item, "call_id") == result.call_id;
    };
    const bool id_was_kept = std::any_of(input.rbegin(), input.rend(), made_the_call);
    input.push_back({{"type", "function_call_output"},
                     {"call_id", id_was_kept ? result.call_id : portable_call_id(result.call_id)},
                     {"output", result.output}});
  }
  // Not all servers take images in an output.
  for (const ToolResult& result : batch.results) {
    const UserMessage shown{concat("From ", result.name, ":"), result.images};
    if (!shown.images.empty()) add(input, query, shown);
  }
}

void add_message(Json& items, const Query& query, const Message& message) {
  std::visit([&](const auto& kind) { add(items, query, kind); }, message);
}

Json encode(const Query& query, Json items) {
  const Dialect& dialect = query.dialect;
  Json body{{"model", query.model.id}, {"stream", true}, {"instructions", query.conversation.system()}};
  body["input"] = std::move(items);
  for (const ToolSpec& tool : query.conversation.tools()) {
    // Unless it is told otherwise, the server makes every optional parameter mandatory.
    body["tools"].push_back({{"type", "function"},
                             {"name", tool.name},
                             {"description", query.description(tool)},
                             {"parameters", query.parameters(tool)},
                             {"strict", false}});
  }
  if (query.max_output) body["max_output_tokens"] = std::max(smallest_cap, *query.max_output);
  if (query.effort && dialect.sends("reasoning")) {
    body["reasoning"]["effort"] = name_of(*query.effort);
    if (dialect.sends("summary")) body["reasoning"]["summary"] = "auto";
  }
  if (const Json schema = query.native_schema(); !schema.is_null()) {
    body["text"]["format"] = {
        {"type", "json_schema"}, {"name", "answer"}, {"schema", schema}, {"strict", is_strict(schema)}};
  }
  if (query.is_flex) body["service_tier"] = "flex";
  if (dialect.sends("store")) body["store"] = false;
  if (dialect.sends("include")) body["include"] = {"reasoning.encrypted_content"};
  if (dialect.sends("prompt_cache_key")) body["prompt_cache_key"] = query.conversation.fingerprint();
  return body;
}

class ResponsesDecoder : public Decoder {
 public:
  using Decoder::Decoder;

  void take(const Json& frame) override {
    const std::string& type = json::text(frame, "type");
    if (type == "response.output_text.delta") {
      say(json::text(frame, "delta"));
    } else if (type == "response.reasoning_summary_text.delta" || type == "response.reasoning_text.delta") {
      draft_.emitter.think(json::text(frame, "delta"));
    } else if (type == "response.output_item.added") {
      in_commentary_ = is_commentary(json::member(frame, "item"));
    } else if (type == "response.output_item.done") {
      take_item(json::member(frame, "item"));
    } else if (type == "response.completed" || type == "response.incomplete" || type == "response.failed") {
      finish(type, frame);
    }
  }

  Json conclude() override {
    for (Json& item : items_) {
      if (json::text(item, "type") != "function_call") continue;
      const std::string arguments = arguments_text(json::member(item, "arguments"));
      item["call_id"] = draft_.add_call(json::text(item, "call_id"), json::text(item, "name"), arguments);
      item["arguments"] = sendable_arguments(arguments);
    }
    return std::move(items_);
  }

 private:
  /// A note on the model's progress, which may share a turn with the answer and is no part of it.
  static bool is_commentary(const Json& item) { return json::text(item, "phase") == "commentary"; }

  void say(const std::string& delta) {
    if (in_commentary_) return draft_.emitter.think(delta);
    if (delta.empty()) return;
    if (!std::exchange(message_has_streamed_, true) && !draft_.emitter.text().empty())
      draft_.text.feed("\n\n");
    draft_.text.feed(delta);
  }

  void take_item(const Json& item) {
    if (!item.is_object()) return;
    items_.push_back(item);
    if (json::text(item, "type") != "message") return;
    const bool streamed = message_has_streamed_;
    for (const Json& part : json::items(item, "content")) {
      if (!streamed && !is_commentary(item)) say(json::text(part, "text"));
      refusal_ += json::text(part, "refusal");
    }
    message_has_streamed_ = in_commentary_ = false;
  }

  void finish(const std::string& type, const Json& frame) {
    const Json& response = json::member(frame, "response");
    if (const Json& usage = json::member(response, "usage"); usage.is_object()) {
      draft_.tokens = openai_tokens(usage, "input_tokens", "output_tokens");
      draft_.cost = reported_cost(usage);
    }
    draft_.tier = json::text(response, "service_tier");
    if (type == "response.failed") throw fault_from_frame(frame);
    if (items_.empty()) {
      for (const Json& item : json::items(response, "output")) take_item(item);
    }
    draft_.closed = true;
    const std::string& reason = json::text(json::member(response, "incomplete_details"), "reason");
    if (!refusal_.empty()) return draft_.end(Finish::refused, refusal_);
    if (reason == "content_filter") return draft_.end(Finish::refused, reason);
    const std::string& status = json::text(response, "status");
    if (type == "response.incomplete" || status == "incomplete") return draft_.end(Finish::cut, reason);
    if (!reason.empty()) return draft_.end(Finish::unknown, reason);
    draft_.end(status.empty() || status == "completed" ? Finish::complete : Finish::unknown, status);
  }

  Json items_;
  std::string refusal_;
  bool message_has_streamed_ = false;
  bool in_commentary_ = false;
};

}  // namespace responses_api
}  // namespace

const Wire responses_wire{
    .auth_header = "Authorization",
    .path = [](std::string_view, const std::string&) -> std::string { return "/responses"; },
    .add_message = responses_api::add_message,
    .encode = responses_api::encode,
    .decoder = make_decoder<responses_api::ResponsesDecoder>,
};

}  // namespace zero::model
