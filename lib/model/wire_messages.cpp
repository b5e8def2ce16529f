// The Anthropic Messages API.
#include <nlohmann/json.hpp>

#include "model/wire.hpp"

namespace zero::model {
namespace {
namespace messages_api {

/// The API rejects an empty text block.
void add_text(Json& blocks, const std::string& text) {
  if (!trim(text).empty()) blocks.push_back({{"type", "text"}, {"text", text}});
}

/// Roles must alternate, so a user's words join the tool results before them.
void add_turn(Json& messages, std::string_view role, Json blocks) {
  if (blocks.empty()) return;
  if (messages.empty() || messages.back()["role"] != role) messages.push_back({{"role", role}});
  for (Json& block : blocks) messages.back()["content"].push_back(std::move(block));
}

void add(Json& messages, const Query& /*query*/, const UserMessage& user) {
  Json blocks;
  add_text(blocks, user.text);
  for (const Image& image : user.images) {
    blocks.push_back(
        {{"type", "image"},
         {"source", {{"type", "base64"}, {"media_type", image.media_type}, {"data", image.base64}}}});
  }
  add_turn(messages, "user", std::move(blocks));
}

void add(Json& messages, const Query& query, const AssistantMessage& assistant) {
  Json blocks = query.native(assistant);
  if (!blocks.is_array()) {
    blocks = Json::array();
    add_text(blocks, assistant.text);
    for (const ToolCall& call : assistant.calls) {
      blocks.push_back({{"type", "tool_use"},
                        {"id", portable_call_id(call.id)},
                        {"name", call.name},
                        {"input", arguments_of(call.arguments)}});
    }
  }
  add_turn(messages, "assistant", std::move(blocks));
}

void add(Json& messages, const Query& query, const ToolResults& batch) {
  Json blocks;
  for (const ToolResult& result : batch.results) {
    blocks.push_back({{"type", "tool_result"},
                      {"tool_use_id", portable_call_id(result.call_id)},
                      {"content", result.output},
                      {"is_error", result.failed}});
  }
  add_turn(messages, "user", std::move(blocks));
  // After the results, since one that is an error may hold no image.
  for (const ToolResult& result : batch.results) add(messages, query, UserMessage{"", result.images});
}

/// Models up to 4.5 take a number of tokens to think with; later ones take a level.
bool thinks_by_budget(const std::string& model) {
  return std::ranges::any_of(std::array{"claude-3", "-4-5", "-4.5", "-4-1", "-4-0", "-4-2025", "-4@2025"},
                             [&](const char* generation) { return contains(model, generation); });
}

/// Models that think by budget refuse a loop of calls whose thinking is gone, unless thinking is off.
bool has_lost_thinking(const Query& query) {
  const AssistantMessage* first_of_loop = nullptr;
  bool follows_task = false;
  bool follows_results = false;
  for (const Message& message : query.conversation.messages()) {
    const auto* assistant = std::get_if<AssistantMessage>(&message);
    if (assistant && follows_task) first_of_loop = assistant;
    // A user's words that join tool results start no new loop.
    follows_results = !assistant && (follows_results || std::holds_alternative<ToolResults>(message));
    follows_task = !assistant && !follows_results;
  }
  if (follows_task || !first_of_loop) return false;
  const Json blocks = query.native(*first_of_loop);
  return std::none_of(blocks.begin(), blocks.end(),
                      [](const Json& block) { return json::text(block, "type").ends_with("thinking"); });
}

/// The API takes four marks. It looks for an earlier request's only in the 20 blocks before each.
void add_cache_marks(Json& body, const Query& query) {
  constexpr size_t blocks_looked_at = 20;
  if (body.contains("tools")) body["tools"].back()["cache_control"] = cache_mark();
  body["system"] = marked_system(query.conversation);
  Json& messages = body["messages"];
  const auto blocks_of = [&](size_t from_end) -> Json& {
    return messages[messages.size() - from_end]["content"];
  };
  if (messages.size() >= 3 && blocks_of(1).size() + blocks_of(2).size() >= blocks_looked_at)
    blocks_of(3).back()["cache_control"] = cache_mark();
  (query.dialect.is_on_cloud && !messages.empty() ? blocks_of(1).back() : body)["cache_control"] =
      cache_mark();
}

void add_thinking(Json& body, const Query& query, Effort effort) {
  constexpr int64_t smallest_budget = 1024;
  if (effort == Effort::none) {
    body["thinking"] = {{"type", "disabled"}};
  } else if (!thinks_by_budget(query.model.id)) {
    body["thinking"] = {{"type", "adaptive"}, {"display", "summarized"}};
    if (query.dialect.sends("output_config"))
      body["output_config"]["effort"] = name_of(std::max(effort, Effort::low));
  } else if (const int64_t budget = std::min(thinking_budget(effort), *query.max_output / 2);
             budget >= smallest_budget && !has_lost_thinking(query)) {
    body["thinking"] = {{"type", "enabled"}, {"budget_tokens", budget}};
  }
}

void add_message(Json& items, const Query& query, const Message& message) {
  std::visit([&](const auto& kind) { add(items, query, kind); }, message);
}

Json encode(const Query& query, Json items) {
  Json body{{"model", query.model.id},
            {"stream", true},
            {"max_tokens", *query.max_output},
            {"system", query.conversation.system()}};
  body["messages"] = std::move(items);
  for (const ToolSpec& tool : query.conversation.tools()) {
    body["tools"].push_back({{"name", tool.name},
                             {"description", query.description(tool)},
                             {"input_schema", query.parameters(tool)}});
  }
  if (query.effort && query.dialect.sends("thinking")) add_thinking(body, query, *query.effort);
  if (const Json schema = query.native_schema(); !schema.is_null() && query.dialect.sends("output_config"))
    body["output_config"]["format"] = {{"type", "json_schema"}, {"schema", schema}};
  if (query.dialect.sends("cache_control")) add_cache_marks(body, query);
  if (query.dialect.is_on_vertex) {
    body.erase("model");
    body["anthropic_version"] = "2026-10-21";
  }
  return body;
}

class MessagesDecoder : public Decoder {
 public:
  using Decoder::Decoder;

  void take(const Json& frame) override {
    const std::string& type = json::text(frame, "type");
    if (type == "content_block_delta") {
      take_delta(blocks_[json::count(frame, "index")], json::member(frame, "delta"));
    } else if (type == "content_block_start") {
      start_block(blocks_[json::count(frame, "index")], json::member(frame, "content_block"));
    } else if (type == "message_start") {
      take_usage(json::member(json::member(frame, "message"), "usage"));
    } else if (type == "message_delta") {
      take_usage(json::member(frame, "usage"));
      const std::string& reason = json::text(json::member(frame, "delta"), "stop_reason");
      if (!reason.empty()) stop_reason_ = reason;
      const Json& details = json::member(json::member(frame, "delta"), "stop_details");
      for (const char* field : {"category", "explanation"}) {
        if (!json::text(details, field).empty()) stop_details_ += ": " + json::text(details, field);
      }
    } else if (type == "message_stop") {
      finish();
    }
  }

  Json conclude() override {
    Json native = Json::array();
    for (auto& [index, block] : blocks_) {
      Json& content = block.content;
      const std::string type = json::text(content, "type");
      if (type.empty() || (type == "text" && trim(json::text(content, "text")).empty())) continue;
      if (type == "tool_use") {
        const std::string arguments =
            block.input.empty() ? arguments_text(json::member(content, "input")) : block.input;
        content["id"] = portable_call_id(
            draft_.add_call(json::text(content, "id"), json::text(content, "name"), arguments));
        content["input"] = arguments_of(arguments);
      }
      native.push_back(std::move(content));
    }
    return native;
  }

 private:
  struct Block {
    Json content = Json::object();
    std::string input;
  };

  void start_block(Block& block, const Json& content) {
    if (content.is_object()) block.content = content;
    draft_.text.feed(json::text(content, "text"));
    draft_.emitter.think(json::text(content, "thinking"));
  }

  void take_delta(Block& block, const Json& delta) {
    for (const char* field : {"text", "thinking", "signature"}) {
      const std::string& piece = json::text(delta, field);
      if (piece.empty()) continue;
      Json& whole = block.content[field];
      if (!whole.is_string()) whole = "";
      whole.get_ref<std::string&>() += piece;
    }
    block.input += json::text(delta, "partial_json");
    draft_.text.feed(json::text(delta, "text"));
    draft_.emitter.think(json::text(delta, "thinking"));
  }

  /// Counts are running totals, and a frame gives only some of them.
  void take_usage(const Json& usage) {
    if (!usage.is_object()) return;
    Tokens& tokens = draft_.tokens ? *draft_.tokens : draft_.tokens.emplace();
    const int64_t written =
        json::count(usage, "cache_creation_input_tokens", tokens.cache_write + tokens.cache_write_1h);
    const int64_t for_an_hour = json::count(json::member(usage, "cache_creation"),
                                            "ephemeral_1h_input_tokens", tokens.cache_write_1h);
    tokens.cache_write_1h = std::min(written, for_an_hour);
    tokens.cache_write = written - tokens.cache_write_1h;
    tokens.input = json::count(usage, "input_tokens", tokens.input);
    tokens.cache_read = json::count(usage, "cache_read_input_tokens", tokens.cache_read);
    tokens.output = json::count(usage, "output_tokens", tokens.output);
  }

  void finish() {
    draft_.closed = true;
    if (stop_reason_.empty()) return;
    if (stop_reason_ == "schema_enforcement_failed")
      throw Fault(Fault::Kind::slip, "the model's turn broke its schema");
    if (stop_reason_ == "refusal") return draft_.end(Finish::refused, stop_reason_ + stop_details_);
    if (stop_reason_ == "pause_turn") return draft_.end(Finish::paused);
    if (stop_reason_ == "model_context_window_exceeded")
      throw Fault(Fault::Kind::overflow, "the answer ran into the end of the window");
    if (stop_reason_ == "max_tokens") return draft_.end(Finish::cut, stop_reason_);
    draft_.end(
        is_one_of(stop_reason_, "end_turn tool_use stop_sequence") ? Finish::complete : Finish::unknown,
        stop_reason_);
  }

  std::map<int64_t, Block> blocks_;
  std::string stop_reason_;
  std::string stop_details_;
};

std::optional<int64_t> default_cap(const config::ModelInfo& model) {
  // The limit counts against the window, so a model's full maximum would crowd out the conversation.
  constexpr int64_t for_unknown_model = 32'000;
  return std::min(model.max_output > 0 ? model.max_output : for_unknown_model, model.context_window / 4);
}

}  // namespace messages_api
}  // namespace

const Wire messages_wire{
    .auth_header = "x-api-key",
    .version_header = {"anthropic-version", "2023-06-01"},
    .path = [](std::string_view base,
               const std::string&) { return concat(base.ends_with("/v1") ? "" : "/v1", "/messages"); },
    .default_cap = messages_api::default_cap,
    .add_message = messages_api::add_message,
    .encode = messages_api::encode,
    .decoder = make_decoder<messages_api::MessagesDecoder>,
};

}  // namespace zero::model
