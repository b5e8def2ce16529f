#include <algorithm>
#include <nlohmann/json.hpp>
#include "support/model_api.hpp"

namespace zero::test {
namespace {

/// Every API wants each call answered exactly once, before anything else is said.
class RequestReader {
 public:
  Seen read(Api api, const Json& body) && {
    if (api == Api::chat) read_chat(body);
    if (api == Api::responses) read_responses(body);
    if (api == Api::messages) read_messages(body);
    if (api == Api::gemini) read_gemini(body);
    require(open_calls_.empty(), "a call has no result");
    require(!seen_.user.empty(), "there is no user message");
    require(!model_spoke_last_, "the last message is the model's");
    return std::move(seen_);
  }

 private:
  void read_chat(const Json& body) {
    seen_.max_output = json::count(body, "max_tokens", json::count(body, "max_completion_tokens"));
    for (const Json& tool : json::items(body, "tools")) seen_.tools.push_back(tool.at("function").at("name"));
    for (const Json& message : body.at("messages")) {
      const std::string& role = json::text(message, "role");
      if (role == "system") seen_.system = all_text_in(message.at("content"));
      if (role == "user") user_says(text_in(message));
      if (role == "tool") result(message.at("tool_call_id"), text_in(message));
      if (role == "assistant") model_says(text_in(message));
      for (const Json& made : json::items(message, "tool_calls")) {
        call(made.at("id"), json::parse_or_null(json::text(made.at("function"), "arguments")));
      }
    }
  }

  void read_responses(const Json& body) {
    seen_.max_output = json::count(body, "max_output_tokens");
    seen_.system = json::text(body, "instructions");
    for (const Json& tool : json::items(body, "tools")) seen_.tools.push_back(tool.at("name"));
    for (const Json& item : body.at("input")) {
      const std::string& type = json::text(item, "type");
      if (json::text(item, "role") == "user") user_says(text_in(item));
      if (json::text(item, "role") == "assistant") model_says(text_in(item));
      if (type == "function_call")
        call(item.at("call_id"), json::parse_or_null(json::text(item, "arguments")));
      if (type == "function_call_output") result(item.at("call_id"), item.at("output"));
    }
  }

  void read_messages(const Json& body) {
    seen_.max_output = body.at("max_tokens");
    seen_.system = all_text_in(json::member(body, "system"));
    for (const Json& tool : json::items(body, "tools")) seen_.tools.push_back(tool.at("name"));
    std::string last_role = "assistant";
    for (const Json& message : body.at("messages")) {
      require(message.at("role") != std::exchange(last_role, message.at("role")), "roles must alternate");
      for (const Json& block : message.at("content")) read_block(block, last_role == "user");
    }
  }

  void read_block(const Json& block, bool of_user) {
    const std::string& type = json::text(block, "type");
    if (type == "text") require(!trim(json::text(block, "text")).empty(), "a text block is empty");
    if (type == "text") of_user ? user_says(block.at("text")) : model_says(block.at("text"));
    if (type == "thinking")
      require(block.at("signature") == "signed:" + json::text(block, "thinking"), "bad signature");
    if (type == "tool_use") call(block.at("id"), block.at("input"));
    if (type == "tool_result") result(block.at("tool_use_id"), block.at("content"));
  }

  void read_gemini(const Json& body) {
    seen_.max_output = json::count(json::member(body, "generationConfig"), "maxOutputTokens");
    seen_.system = body.at("systemInstruction").at("parts").at(0).at("text");
    for (const Json& tool : json::items(json::first(json::member(body, "tools")), "functionDeclarations")) {
      seen_.tools.push_back(tool.at("name"));
    }
    for (const Json& content : body.at("contents")) {
      for (const Json& part : content.at("parts")) read_part(part, content.at("role") == "user");
    }
  }

  void read_part(const Json& part, bool of_user) {
    if (part.contains("text") && !json::flag(part, "thought"))
      of_user ? user_says(part["text"]) : model_says(part["text"]);
    if (const Json& made = json::member(part, "functionCall"); !made.is_null()) {
      require(!open_calls_.empty() || part.contains("thoughtSignature"), "a first call has no signature");
      call(made.at("name"), made.at("args").is_null() ? Json::object() : made.at("args"));
    }
    if (const Json& answer = json::member(part, "functionResponse"); !answer.is_null()) {
      result(answer.at("name"), answer.at("response").begin().value());
    }
  }

  static std::string all_text_in(const Json& content) {
    if (content.is_string()) return content;
    std::string text;
    for (const Json& block : content) text += json::text(block, "text");
    return text;
  }

  static std::string text_in(const Json& message) {
    const Json& content = message.at("content");
    return content.is_string() ? content.get<std::string>() : json::text(json::first(content), "text");
  }

  void user_says(const std::string& text) {
    require(open_calls_.empty(), "the user speaks before a call has its result");
    seen_.user.push_back(text);
    model_spoke_last_ = false;
  }

  void model_says(const std::string& text) {
    require(open_calls_.empty(), "the model speaks before a call has its result");
    if (!text.empty()) seen_.assistant.push_back(text);
    model_spoke_last_ = true;
  }

  void call(const std::string& id, const Json& arguments) {
    require(arguments.is_object(), "a call's arguments are not an object");
    open_calls_.push_back(id);
  }

  void result(const std::string& id, const std::string& output) {
    const auto open = std::ranges::find(open_calls_, id);
    require(open != open_calls_.end(), "a result has no call");
    if (open != open_calls_.end()) open_calls_.erase(open);
    seen_.results.push_back(output);
    model_spoke_last_ = false;
  }

  void require(bool satisfied, std::string_view fault) {
    if (!satisfied && seen_.fault.empty()) seen_.fault = fault;
  }

  Seen seen_;
  Strings open_calls_;
  bool model_spoke_last_ = false;
};

}  // namespace

Seen read_request(const HttpRequest& request) {
  return RequestReader().read(api_of(request), request.json());
}

}  // namespace zero::test
