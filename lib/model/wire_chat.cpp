// OpenAI Chat Completions, and the many servers that speak something like it.
#include <nlohmann/json.hpp>

#include "model/schema_dialect.hpp"
#include "model/wire.hpp"

namespace zero::model {
namespace {
namespace chat_api {

/// A server's own ids go back as they came, since some carry a signature.
std::string id_of(const Query& query, const std::string& id) {
  return query.dialect.needs_short_call_ids ? short_call_id(id) : id;
}

Json assistant_saying(const Query& query, const std::string& text) {
  Json message{{"role", "assistant"}, {"content", text}};
  if (query.fills_reasoning_content) message["reasoning_content"] = "";
  return message;
}

void add(Json& messages, const Query& query, const UserMessage& user) {
  if (query.dialect.needs_turn_after_tool && !messages.empty() && messages.back()["role"] == "tool")
    messages.push_back(assistant_saying(query, "Noted."));
  Json content = user.text;
  if (!user.images.empty()) content = Json::array({{{"type", "text"}, {"text", user.text}}});
  for (const Image& image : user.images)
    content.push_back({{"type", "image_url"}, {"image_url", {{"url", data_url(image)}}}});
  messages.push_back({{"role", "user"}, {"content", std::move(content)}});
}

void add(Json& messages, const Query& query, const AssistantMessage& assistant) {
  const Dialect& dialect = query.dialect;
  const Json native = query.native(assistant);
  Json message = assistant_saying(query, assistant.text);
  for (const char* field : {"reasoning_content", "reasoning", "reasoning_details"}) {
    if (native.contains(field) && dialect.sends(field)) message[field] = native[field];
  }
  for (const ToolCall& call : assistant.calls) {
    Json sent{{"id", id_of(query, call.id)},
              {"type", "function"},
              {"function", {{"name", call.name}, {"arguments", sendable_arguments(call.arguments)}}}};
    const Json& extra = json::member(json::member(native, "extra_content"), call.id);
    if (dialect.needs_signatures) sent["extra_content"]["google"]["thought_signature"] = no_signature;
    if (!extra.is_null() && dialect.sends("extra_content")) sent["extra_content"] = extra;
    message["tool_calls"].push_back(std::move(sent));
  }
  messages.push_back(std::move(message));
}

void add(Json& messages, const Query& query, const ToolResults& batch) {
  for (const ToolResult& result : batch.results) {
    messages.push_back(
        {{"role", "tool"}, {"tool_call_id", id_of(query, result.call_id)}, {"content", result.output}});
  }
  // A tool message holds only text.
  for (const ToolResult& result : batch.results) {
    const UserMessage shown{concat("From ", result.name, ":"), result.images};
    if (!shown.images.empty()) add(messages, query, shown);
  }
}

void add_message(Json& items, const Query& query, const Message& message) {
  std::visit([&](const auto& kind) { add(items, query, kind); }, message);
}

Json encode(const Query& query, Json items) {
  const Dialect& dialect = query.dialect;
  items.insert(items.begin(), Json{{"role", "system"}, {"content", query.conversation.system()}});
  Json body{{"model", query.model.id}, {"stream", true}, {"messages", std::move(items)}};
  for (const ToolSpec& tool : query.conversation.tools()) {
    body["tools"].push_back({{"type", "function"},
                             {"function",
                              {{"name", tool.name},
                               {"description", query.description(tool)},
                               {"parameters", query.parameters(tool)}}}});
  }
  if (query.max_output) body[dialect.cap_field] = *query.max_output;
  if (query.effort && dialect.sends("reasoning_effort")) body["reasoning_effort"] = name_of(*query.effort);
  // Claude caches only when it is asked to, also behind a router.
  if (query.model.id.starts_with("anthropic/") && dialect.sends("cache_control")) {
    body["cache_control"] = cache_mark();
    body["messages"][0]["content"] = marked_system(query.conversation);
  }
  if (const Json schema = query.native_schema(); !schema.is_null()) {
    body["response_format"] = {
        {"type", "json_schema"},
        {"json_schema", {{"name", "answer"}, {"schema", schema}, {"strict", is_strict(schema)}}}};
  }
  if (query.is_flex && !dialect.is_on_vertex) body["service_tier"] = "flex";
  if (dialect.sends("stream_options")) body["stream_options"] = {{"include_usage", true}};
  if (dialect.sends("prompt_cache_key")) body["prompt_cache_key"] = query.conversation.fingerprint();
  return body;
}

/// Whether a line outside any code fence opens a call that the server failed to parse.
bool holds_call_markup(std::string_view text) {
  constexpr std::string_view tag = "<tool_call>";
  if (!contains(text, tag)) return false;
  for (bool fenced = false; !text.empty();) {
    const std::string_view rest = text;
    const std::string_view line = take_line(text);
    if (trim(line).starts_with("```")) fenced = !fenced;
    const size_t at = line.find(tag);
    if (fenced || at == std::string_view::npos || line.substr(0, at).ends_with('`')) continue;
    const std::string_view inside = trim(rest.substr(at + tag.size()));
    if (inside.starts_with('{') || inside.starts_with("<function") || trim(line).starts_with(tag))
      return true;
  }
  return false;
}

class ChatDecoder : public Decoder {
 public:
  using Decoder::Decoder;

  void take(const Json& frame) override {
    if (const Json& usage = json::member(frame, "usage"); usage.is_object() && !usage.empty()) {
      draft_.tokens = openai_tokens(usage, "prompt_tokens", "completion_tokens");
      draft_.cost = reported_cost(usage);
    }
    if (const std::string& tier = json::text(frame, "service_tier"); !tier.empty()) draft_.tier = tier;
    const Json& choice = json::first(json::member(frame, "choices"));
    const std::string& reason = json::text(choice, "finish_reason");
    if (reason == "error") throw fault_from_frame(frame);
    take_delta(json::member(choice, "delta"));
    if (!reason.empty()) finish(lowercase(reason));
  }

  Json conclude() override {
    if (draft_.finish == Finish::complete && calls_.empty() && holds_call_markup(draft_.emitter.text())) {
      throw Fault(Fault::Kind::slip, "the model wrote a tool call as text, which the server did not parse");
    }
    for (PartialCall& call : calls_) {
      const std::string id = draft_.add_call(call.id, call.name, std::move(call.arguments));
      if (!call.extra.is_null()) native_["extra_content"][id] = std::move(call.extra);
    }
    return std::move(native_);
  }

 private:
  struct PartialCall {
    int64_t index;
    std::string id;
    std::string name;
    std::string arguments;
    Json extra;
  };

  void take_delta(const Json& delta) {
    for (const char* field : {"reasoning_content", "reasoning"}) {
      const std::string& thought = json::text(delta, field);
      if (thought.empty()) continue;
      append(native_[field], thought);
      draft_.emitter.think(thought);
      break;
    }
    for (const Json& detail : json::items(delta, "reasoning_details")) take_reasoning_detail(detail);
    draft_.text.feed(json::text(delta, "content"));
    for (const Json& part : json::items(delta, "content")) {
      draft_.text.feed(json::text(part, "text"));
      for (const Json& thought : json::items(part, "thinking"))
        draft_.emitter.think(json::text(thought, "text"));
    }
    refusal_ += json::text(delta, "refusal");
    for (const Json& piece : json::items(delta, "tool_calls")) take_call(piece);
  }

  /// OpenRouter streams each text entry in pieces, and wants it back whole.
  void take_reasoning_detail(const Json& detail) {
    if (!detail.is_object()) return;
    Json& details = native_["reasoning_details"];
    const auto continues = [&](const Json& earlier) {
      return json::member(earlier, "index") == json::member(detail, "index") &&
             json::text(earlier, "type") == json::text(detail, "type");
    };
    const auto entry = std::find_if(details.begin(), details.end(), continues);
    if (entry == details.end() || detail.contains("data")) return details.push_back(detail);
    for (const auto& [key, value] : detail.items()) {
      if (key == "text" || key == "summary") {
        append((*entry)[key], json::text(detail, key));
      } else if (value.is_string() ? !json::text(detail, key).empty() : !value.is_null()) {
        (*entry)[key] = value;
      }
    }
  }

  void take_call(const Json& piece) {
    const Json& function = json::member(piece, "function");
    const std::string arguments = arguments_text(json::member(function, "arguments"));
    const PartialCall seen{json::count(piece, "index", -1), json::text(piece, "id"),
                           json::text(function, "name"), arguments};
    PartialCall& call = call_continued_by(seen);
    if (call.id.empty()) call.id = seen.id;
    if (call.name.empty()) call.name = seen.name;
    call.arguments += arguments;
    if (piece.contains("extra_content")) call.extra = piece["extra_content"];
  }

  /// Servers omit the index, or the id, or give every call the same one.
  PartialCall& call_continued_by(const PartialCall& piece) {
    const auto found = std::find_if(calls_.rbegin(), calls_.rend(), [&](const PartialCall& call) {
      return (piece.index < 0 || call.index == piece.index) &&
             (piece.id.empty() || call.id.empty() || call.id == piece.id);
    });
    const bool starts_another =
        found != calls_.rend() && !piece.name.empty() &&
        (piece.arguments.starts_with('{') || (piece.name != found->name && !found->name.empty())) &&
        json::parse_or_null(found->arguments).is_object();
    if (found != calls_.rend() && !starts_another) return *found;
    return calls_.emplace_back(PartialCall{.index = piece.index});
  }

  void finish(const std::string& reason) {
    if (reason == "insufficient_system_resource")
      throw Fault(Fault::Kind::outage, "the server ran out of resources");
    if (reason == "network_error")
      throw Fault(Fault::Kind::outage, "the server lost its connection to the model");
    if (!refusal_.empty()) return draft_.end(Finish::refused, refusal_);
    // Gateways pass on the reasons of the APIs behind them.
    if (is_one_of(reason, "content_filter sensitive refusal safety recitation prohibited_content"))
      return draft_.end(Finish::refused, reason);
    if (is_one_of(reason, "length model_length max_tokens model_context_window_exceeded abort"))
      return draft_.end(Finish::cut, reason);
    const bool is_complete =
        is_one_of(reason, "stop tool_calls function_call end end_turn tool_use stop_sequence eos eos_token");
    draft_.end(is_complete ? Finish::complete : Finish::unknown, reason);
  }

  static void append(Json& text, const std::string& more) {
    if (!text.is_string()) text = "";
    text.get_ref<std::string&>() += more;
  }

  std::vector<PartialCall> calls_;
  std::string refusal_;
  Json native_;
};

}  // namespace chat_api
}  // namespace

const Wire chat_wire{
    .auth_header = "Authorization",
    .path = [](std::string_view, const std::string&) -> std::string { return "/chat/completions"; },
    .add_message = chat_api::add_message,
    .encode = chat_api::encode,
    .decoder = make_decoder<chat_api::ChatDecoder>,
};

}  // namespace zero::model
