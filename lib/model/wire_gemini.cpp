// Google's Gemini API: streamGenerateContent.
#include <nlohmann/json.hpp>

#include "model/wire.hpp"

namespace zero::model {
namespace {
namespace gemini_api {

bool predates_gemini_3(const std::string& model) {
  return contains(model, "gemini-2.");
}

void add_turn(Json& contents, std::string_view role, Json parts) {
  if (!parts.empty()) contents.push_back({{"role", role}, {"parts", std::move(parts)}});
}

void add_images(Json& parts, const std::vector<Image>& images) {
  for (const Image& image : images) {
    parts.push_back({{"inlineData", {{"mimeType", image.media_type}, {"data", image.base64}}}});
  }
}

void add(Json& contents, const Query& /*query*/, const UserMessage& user) {
  Json parts = Json::array({{{"text", user.text}}});
  add_images(parts, user.images);
  add_turn(contents, "user", std::move(parts));
}

void add(Json& contents, const Query& query, const AssistantMessage& assistant) {
  Json parts = query.native(assistant);
  if (!parts.is_array()) {
    parts = Json::array();
    if (!assistant.text.empty()) parts.push_back({{"text", assistant.text}});
    for (const ToolCall& call : assistant.calls) {
      parts.push_back({{"functionCall", {{"name", call.name}, {"args", arguments_of(call.arguments)}}},
                       {"thoughtSignature", no_signature}});
    }
  }
  add_turn(contents, "model", std::move(parts));
}

void add(Json& contents, const Query& query, const ToolResults& batch) {
  const bool images_go_beside = predates_gemini_3(query.model.id);
  Json parts;
  for (const ToolResult& result : batch.results) {
    Json response{{"name", result.name}, {"response", {{result.failed ? "error" : "output", result.output}}}};
    // An id goes back only if the server gave it.
    for (const Json& part : json::items(contents.back(), "parts")) {
      if (json::text(json::member(part, "functionCall"), "id") == result.call_id)
        response["id"] = result.call_id;
    }
    if (!result.images.empty() && !images_go_beside) add_images(response["parts"], result.images);
    parts.push_back({{"functionResponse", std::move(response)}});
  }
  if (images_go_beside) {
    for (const ToolResult& result : batch.results) add_images(parts, result.images);
  }
  add_turn(contents, "user", std::move(parts));
}

Json thinking_config(const std::string& model, Effort effort) {
  constexpr std::array levels{"MINIMAL", "MINIMAL", "LOW", "MEDIUM", "HIGH", "XHIGH", "XHIGH"};
  if (predates_gemini_3(model))
    return {{"thinkingBudget", thinking_budget(effort)}, {"includeThoughts", effort != Effort::none}};
  return {{"thinkingLevel", levels.at(static_cast<size_t>(effort))}, {"includeThoughts", true}};
}

void add_message(Json& items, const Query& query, const Message& message) {
  std::visit([&](const auto& kind) { add(items, query, kind); }, message);
}

Json encode(const Query& query, Json items) {
  Json body;
  body["systemInstruction"]["parts"][0]["text"] = query.conversation.system();
  body["contents"] = std::move(items);
  for (const ToolSpec& tool : query.conversation.tools()) {
    body["tools"][0]["functionDeclarations"].push_back({{"name", tool.name},
                                                        {"description", query.description(tool)},
                                                        {"parametersJsonSchema", query.parameters(tool)}});
  }
  if (query.max_output) body["generationConfig"]["maxOutputTokens"] = *query.max_output;
  if (query.effort && query.dialect.sends("thinkingConfig")) {
    body["generationConfig"]["thinkingConfig"] = thinking_config(query.model.id, *query.effort);
  }
  if (const Json schema = query.native_schema(); !schema.is_null())
    body["generationConfig"].update(
        {{"responseMimeType", "application/json"}, {"responseJsonSchema", schema}});
  if (query.is_flex && !query.dialect.is_on_vertex) body["serviceTier"] = "flex";
  return body;
}

class GeminiDecoder : public Decoder {
 public:
  using Decoder::Decoder;

  void take(const Json& frame) override {
    take_usage(json::member(frame, "usageMetadata"));
    const std::string& blocked = json::text(json::member(frame, "promptFeedback"), "blockReason");
    if (!blocked.empty()) return draft_.end(Finish::refused, "the prompt was blocked: " + blocked);
    const Json& candidate = json::first(json::member(frame, "candidates"));
    for (const Json& part : json::items(json::member(candidate, "content"), "parts")) take_part(part);
    const std::string& reason = json::text(candidate, "finishReason");
    if (!reason.empty() && reason != "FINISH_REASON_UNSPECIFIED") finish(reason);
  }

  Json conclude() override {
    for (const Json& part : parts_) {
      const Json& call = json::member(part, "functionCall");
      if (call.is_object())
        draft_.add_call(json::text(call, "id"), json::text(call, "name"),
                        arguments_text(json::member(call, "args")));
    }
    return std::move(parts_);
  }

 private:
  static bool is_plain_text(const Json& part) {
    return part.size() == 1 && json::member(part, "text").is_string();
  }

  /// Plain text is joined up. A part with a signature stays as it came, even if its text is empty.
  void take_part(const Json& part) {
    const std::string& text = json::text(part, "text");
    json::flag(part, "thought") ? draft_.emitter.think(text) : draft_.text.feed(text);
    if (!part.is_object() || (is_plain_text(part) && text.empty())) return;
    if (is_plain_text(part) && !parts_.empty() && is_plain_text(parts_.back())) {
      parts_.back()["text"].get_ref<std::string&>() += text;
    } else {
      parts_.push_back(part);
    }
  }

  void take_usage(const Json& usage) {
    if (!usage.contains("promptTokenCount")) return;
    draft_.tier = lowercase(json::text(usage, usage.contains("trafficType") ? "trafficType" : "serviceTier"));
    Tokens& tokens = draft_.tokens.emplace();
    tokens.cache_read = json::count(usage, "cachedContentTokenCount");
    tokens.input = std::max<int64_t>(0, json::count(usage, "promptTokenCount") - tokens.cache_read);
    tokens.reasoning = json::count(usage, "thoughtsTokenCount");
    tokens.output = json::count(usage, "candidatesTokenCount") + tokens.reasoning;
  }

  void finish(const std::string& reason) {
    if (reason.starts_with("MALFORMED_") || reason == "UNEXPECTED_TOOL_CALL")
      throw Fault(Fault::Kind::slip, "the model's turn was garbled: " + reason);
    if (reason == "STOP") return draft_.end(Finish::complete);
    draft_.end(reason == "MAX_TOKENS" || reason == "CONTINUATION" ? Finish::cut : Finish::refused, reason);
  }

  Json parts_;
};

std::string path(std::string_view base, const std::string& model) {
  const bool has_version = base.ends_with("/v1") || base.ends_with("/v1beta");
  return concat(has_version ? "/" : "/v1beta/", model.starts_with("models/") ? "" : "models/", model,
                ":streamGenerateContent?alt=sse");
}

}  // namespace gemini_api
}  // namespace

const Wire gemini_wire{
    .auth_header = "x-goog-api-key",
    .path = gemini_api::path,
    .add_message = gemini_api::add_message,
    .encode = gemini_api::encode,
    .decoder = make_decoder<gemini_api::GeminiDecoder>,
};

}  // namespace zero::model
