#include "support/model_api.hpp"

#include <nlohmann/json.hpp>
#include "base/utf8.hpp"

namespace zero::test {
namespace {

std::string data_event(const Json& frame) {
  return concat("data: ", json::dump(frame), "\n\n");
}

std::string typed_event(const std::string& type, Json frame = Json::object()) {
  frame["type"] = type;
  return concat("event: ", type, "\n", data_event(frame));
}

/// In two pieces, so that a client has to join them.
Strings halves(const std::string& text) {
  const std::string first(utf8::head(text, text.size() / 2));
  return text.empty() ? Strings() : Strings{first, text.substr(first.size())};
}

std::string call_id(size_t serial, size_t index) {
  return concat("call_", serial, "_", index);
}

Strings chat_events(const Turn& turn, size_t serial) {
  Strings events;
  const auto add = [&](const Json& delta, const Json& finish = nullptr) {
    events.push_back(
        data_event({{"choices", {{{"index", 0}, {"delta", delta}, {"finish_reason", finish}}}}}));
  };
  add({{"role", "assistant"}, {"content", ""}});
  for (const std::string& piece : halves(turn.reasoning)) add({{"reasoning_content", piece}});
  for (const std::string& piece : halves(turn.text)) add({{"content", piece}});
  for (size_t i = 0; i < turn.calls.size(); ++i) {
    const Json function{{"name", turn.calls[i].name}, {"arguments", ""}};
    add({{"tool_calls",
          {{{"index", i}, {"id", call_id(serial, i)}, {"type", "function"}, {"function", function}}}}});
    for (const std::string& piece : halves(turn.calls[i].arguments)) {
      add({{"tool_calls", {{{"index", i}, {"function", {{"arguments", piece}}}}}}});
    }
  }
  const char* usual = turn.calls.empty() ? "stop" : "tool_calls";
  add(Json::object(), turn.ending == Turn::Ending::complete ? usual
                      : turn.ending == Turn::Ending::cut    ? "length"
                                                            : "content_filter");
  events.push_back(data_event({{"choices", Json::array()},
                               {"usage",
                                {{"prompt_tokens", turn.prompt_tokens},
                                 {"completion_tokens", turn.output_tokens},
                                 {"prompt_tokens_details", {{"cached_tokens", turn.cached_tokens}}}}}}));
  events.emplace_back("data: [DONE]\n\n");
  return events;
}

Strings responses_events(const Turn& turn, size_t serial) {
  Strings events{typed_event("response.created")};
  const auto add = [&](const std::string& kind, const std::string& streamed, const Json& item) {
    events.push_back(
        typed_event("response.output_item.added", {{"item", {{"type", item["type"]}, {"id", item["id"]}}}}));
    for (const std::string& piece : halves(streamed)) {
      events.push_back(
          typed_event("response." + kind + ".delta", {{"item_id", item["id"]}, {"delta", piece}}));
    }
    events.push_back(typed_event("response.output_item.done", {{"item", item}}));
  };
  if (!turn.reasoning.empty()) {
    add("reasoning_summary_text", turn.reasoning,
        {{"type", "reasoning"},
         {"id", concat("rs_", serial)},
         {"summary", Json::array()},
         {"encrypted_content", "signed:" + turn.reasoning}});
  }
  if (!turn.text.empty()) {
    add("output_text", turn.text,
        {{"type", "message"},
         {"id", concat("msg_", serial)},
         {"role", "assistant"},
         {"content", {{{"type", "output_text"}, {"text", turn.text}}}}});
  }
  for (size_t i = 0; i < turn.calls.size(); ++i) {
    const Call& call = turn.calls[i];
    add("function_call_arguments", call.arguments,
        {{"type", "function_call"},
         {"id", "fc_" + call_id(serial, i)},
         {"call_id", call_id(serial, i)},
         {"name", call.name},
         {"arguments", call.arguments}});
  }
  Json response{{"usage",
                 {{"input_tokens", turn.prompt_tokens},
                  {"output_tokens", turn.output_tokens},
                  {"input_tokens_details", {{"cached_tokens", turn.cached_tokens}}}}}};
  response["status"] = turn.ending == Turn::Ending::complete ? "completed" : "incomplete";
  if (turn.ending != Turn::Ending::complete) {
    response["incomplete_details"]["reason"] =
        turn.ending == Turn::Ending::cut ? "max_output_tokens" : "content_filter";
  }
  events.push_back(
      typed_event(turn.ending == Turn::Ending::complete ? "response.completed" : "response.incomplete",
                  {{"response", response}}));
  return events;
}

Strings messages_events(const Turn& turn, size_t serial) {
  const Json usage{{"input_tokens", turn.prompt_tokens - turn.cached_tokens},
                   {"cache_read_input_tokens", turn.cached_tokens},
                   {"output_tokens", 1}};
  Strings events{typed_event("message_start", {{"message", {{"usage", usage}}}}), typed_event("ping")};
  int index = 0;
  const auto delta = [&](const char* type, const char* field, const std::string& text) {
    for (const std::string& piece : halves(text)) {
      events.push_back(typed_event("content_block_delta",
                                   {{"index", index}, {"delta", {{"type", type}, {field, piece}}}}));
    }
  };
  const auto block = [&](const Json& start, const char* type, const char* field, const std::string& text) {
    events.push_back(typed_event("content_block_start", {{"index", index}, {"content_block", start}}));
    delta(type, field, text);
    if (start["type"] == "thinking") delta("signature_delta", "signature", "signed:" + text);
    events.push_back(typed_event("content_block_stop", {{"index", index++}}));
  };
  if (!turn.reasoning.empty())
    block({{"type", "thinking"}, {"thinking", ""}}, "thinking_delta", "thinking", turn.reasoning);
  if (!turn.text.empty()) block({{"type", "text"}, {"text", ""}}, "text_delta", "text", turn.text);
  for (size_t i = 0; i < turn.calls.size(); ++i) {
    block({{"type", "tool_use"},
           {"id", call_id(serial, i)},
           {"name", turn.calls[i].name},
           {"input", Json::object()}},
          "input_json_delta", "partial_json", turn.calls[i].arguments);
  }
  const char* usual = turn.calls.empty() ? "end_turn" : "tool_use";
  const char* reason = turn.ending == Turn::Ending::complete ? usual
                       : turn.ending == Turn::Ending::cut    ? "max_tokens"
                                                             : "refusal";
  events.push_back(typed_event("message_delta", {{"delta", {{"stop_reason", reason}}},
                                                 {"usage", {{"output_tokens", turn.output_tokens}}}}));
  events.push_back(typed_event("message_stop"));
  return events;
}

Strings gemini_events(const Turn& turn) {
  Strings events;
  const auto add = [&](const Json& part) {
    events.push_back(
        data_event({{"candidates", {{{"content", {{"role", "model"}, {"parts", Json::array({part})}}}}}}}));
  };
  for (const std::string& piece : halves(turn.reasoning)) add({{"text", piece}, {"thought", true}});
  for (const std::string& piece : halves(turn.text)) add({{"text", piece}});
  for (const Call& call : turn.calls) {
    Json part{{"functionCall", {{"name", call.name}, {"args", json::parse_or_null(call.arguments)}}}};
    if (&call == &turn.calls.front()) part["thoughtSignature"] = "signed:" + turn.reasoning;
    add(part);
  }
  const char* reason = turn.ending == Turn::Ending::complete ? "STOP"
                       : turn.ending == Turn::Ending::cut    ? "MAX_TOKENS"
                                                             : "SAFETY";
  events.push_back(data_event({{"candidates", {{{"finishReason", reason}}}},
                               {"usageMetadata",
                                {{"promptTokenCount", turn.prompt_tokens},
                                 {"cachedContentTokenCount", turn.cached_tokens},
                                 {"candidatesTokenCount", turn.output_tokens}}}}));
  return events;
}

}  // namespace

std::string_view name_of(Api api) {
  constexpr std::array names{"chat-completions", "responses", "messages", "generate-content"};
  return names.at(static_cast<size_t>(api));
}

Api api_of(const HttpRequest& request) {
  if (contains(request.target, "/responses")) return Api::responses;
  if (contains(request.target, "/messages") || request.target.ends_with(":streamRawPredict"))
    return Api::messages;
  return contains(request.target, ":streamGenerateContent") ? Api::gemini : Api::chat;
}

Strings events_of(Api api, const Turn& turn, size_t serial) {
  switch (api) {
    case Api::responses: return responses_events(turn, serial);
    case Api::messages: return messages_events(turn, serial);
    case Api::gemini: return gemini_events(turn);
    default: return chat_events(turn, serial);
  }
}

}  // namespace zero::test
