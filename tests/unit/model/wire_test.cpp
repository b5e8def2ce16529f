#include <nlohmann/json.hpp>

#include "model/request_encoder.hpp"
#include "support/check.hpp"
#include "support/dice.hpp"
#include "support/model_frames.hpp"
#include "support/read_turn.hpp"

namespace zero::test {
namespace {

config::WireFormat format_of(Api api) {
  return config::parse_wire_format(name_of(api)).value_or(config::WireFormat::chat);
}

const model::Wire& wire_of(Api api) {
  return model::wire_for(format_of(api));
}

/// A conversation in which a tool has returned an image, and what it takes to send it.
struct Encoding {
  Encoding() {
    conversation.append(UserMessage{"look"});
    conversation.append(
        AssistantMessage{"",
                         {{"odd:id/1", "shoot", "{}"}},
                         {concat("bound ", conversation.digest()), R"([{"text": "signed"}])"}});
    conversation.append(ToolResults{
        {{.call_id = "odd:id/1", .name = "shoot", .output = "taken", .images = {{"image/png", "UE5H"}}}}});
  }

  model::Query query(Api api, const std::string& binding) const {
    return {conversation, info, dialect, format_of(api), binding, std::nullopt, 1000};
  }
  std::string body(Api api, const std::string& binding = "") const {
    return model::RequestEncoder().body(query(api, binding));
  }
  std::string fault(Api api) const {
    const std::array<std::string, 4> targets{"/chat", "/responses", "/messages", ":streamGenerateContent"};
    return read_request({.target = targets.at(static_cast<size_t>(api)), .body = body(api)}).fault;
  }
  bool adapts_to(std::string_view complaint) {
    return dialect
        .adapt(model::fault_from_response(400, error_body(complaint)), body(Api::chat), std::nullopt)
        .has_value();
  }

  Conversation conversation{"Be brief.", {{.name = "shoot", .parameters = R"({"properties": {"pattern":
                                           {"type": "string", "pattern": "^\\d+$", "maxLength": 99999}}})"}}};
  config::ModelInfo info{.id = "m"};
  model::Dialect dialect{config::Provider{}};
};

TEST_CASE("a response reads the same wherever it is split, with any line ending", "[model]") {
  const Api api = GENERATE(from_range(all_apis));
  const std::string events =
      join(events_of(api, {.text = "<think>…</think>né 🙂", .calls = {{"ls", "{}"}}}, 1), "");
  const auto response_with = [&](std::string_view ending) {
    return "HTTP/1.1 200 OK\r\n\r\n" + replace_all(events, "\n", ending);
  };
  const std::string expected = "né 🙂 ls{} 110";
  INFO(name_of(api));
  for (const char* ending : {"\n", "\r\n", "\r"})
    CHECK(read_turn(wire_of(api), {response_with(ending), 1, 1}) == expected);
  const std::string response = response_with("\r\n");
  for (size_t split = 1; split < response.size(); ++split)
    REQUIRE(read_turn(wire_of(api), {response, split, response.size()}) == expected);
}

TEST_CASE("a response that is cut at any byte is an error or the whole turn, never a part", "[model]") {
  const Api api = GENERATE(from_range(all_apis));
  const std::string response =
      "HTTP/1.1 200 OK\r\n\r\n" + join(events_of(api, {.text = "né", .calls = {{"ls", "{}"}}}, 1), "");
  for (size_t size = 0; size < response.size(); ++size) {
    const std::string turn = read_turn(wire_of(api), {std::string_view(response).substr(0, size), MiB, MiB});
    INFO(name_of(api) << " cut at " << size);
    REQUIRE_THAT(turn, Catch::Equals("error") || StartsWith("né ls{} "));
  }
}

TEST_CASE("a turn from another model or prompt is sent without its reasoning, in a form that is accepted",
          "[model]") {
  const Api api = GENERATE(Api::responses, Api::messages, Api::gemini);
  const Encoding encoding;
  CHECK_THAT(encoding.body(api, "bound"), Contains("signed"));
  CHECK_THAT(encoding.body(api, "other"), !Contains("signed") && !Contains("odd:id/1"));
  CHECK(encoding.fault(api).empty());
}

TEST_CASE("a tool's image reaches the model", "[model]") {
  const auto [api, pointer] = GENERATE(table<Api, std::string>({
      {Api::chat, "/messages/4/content/1/image_url/url"},
      {Api::responses, "/input/3/content/1/image_url"},
      {Api::messages, "/messages/2/content/1/source/data"},
      {Api::gemini, "/contents/2/parts/0/functionResponse/parts/0/inlineData/data"},
  }));
  Encoding encoding;
  CHECK_THAT(part_of(encoding.body(api), pointer), EndsWith("UE5H\""));
}

TEST_CASE("llama.cpp gets schemas without the bounds that break its grammar", "[model]") {
  Encoding encoding;
  CHECK(encoding.adapts_to("failed to parse grammar"));
  CHECK(part_of(encoding.body(Api::chat), "/tools/0/function/parameters") ==
        R"({"properties":{"pattern":{"type":"string"}},"type":"object"})");
}

TEST_CASE("every array in a tool's schema says what it holds", "[model]") {
  Encoding encoding;
  encoding.conversation = {"", {{.name = "t", .parameters = R"({"properties": {"rows": {"type": "array"},
      "pair": {"type": "array", "items": [{"type": "string"}]}}})"}}};
  const std::string body = encoding.body(Api::chat);
  CHECK(part_of(body, "/tools/0/function/parameters/properties/rows/items") == "{}");
  CHECK(part_of(body, "/tools/0/function/parameters/properties/pair/items") ==
        R"({"anyOf":[{"type":"string"}]})");
}

TEST_CASE("Mistral gets an assistant's turn between a tool's and the user's", "[model]") {
  Encoding encoding;
  CHECK(encoding.adapts_to("Unexpected role 'user' after role 'tool'"));
  CHECK(part_of(encoding.body(Api::chat), "/messages/4/role") == R"("assistant")");
  CHECK(part_of(encoding.body(Api::chat), "/messages/5/role") == R"("user")");
}

/// What the wire makes of the whole conversation when it can see every item.
std::string body_in_one_go(const model::Query& query) {
  const model::Wire& wire = model::wire_for(query.format);
  Json items = Json::array();
  for (const Message& message : query.conversation.messages()) wire.add_message(items, query, message);
  return json::dump(wire.encode(query, std::move(items)));
}

void add_random_turn(Conversation& conversation, Api api, Dice& dice) {
  AssistantMessage assistant{dice.one_in(3) ? "" : "né \"so\""};
  ToolResults batch;
  Json native_items = Json::array();
  for (size_t left = dice.one_in(6) ? 12 : dice.below(3); left > 0; --left) {
    const std::string id = concat("odd:", conversation.messages().size(), "/", left);
    assistant.calls.push_back({id, "shoot", "{}"});
    native_items.push_back({{"call_id", id}, {"functionCall", {{"id", id}}}});
    batch.results.push_back({.call_id = id, .name = "shoot", .output = id});
    if (dice.one_in(4)) batch.results.back().images = {{"image/png", "UE5H"}};
  }
  if (dice.one_in(4)) {
    assistant.native = {concat("bound ", conversation.digest()),
                        api == Api::chat ? R"({"reasoning_content": "hm"})" : json::dump(native_items)};
  }
  conversation.append(assistant);
  if (!batch.results.empty()) conversation.append(batch);
  if (batch.results.empty() || dice.one_in(5)) conversation.append(UserMessage{"more"});
}

Conversation without_reasoning(const Conversation& conversation) {
  std::vector<Message> messages = conversation.messages();
  for (Message& message : messages) {
    if (auto* assistant = std::get_if<AssistantMessage>(&message)) assistant->native = {};
  }
  return conversation.with(std::move(messages));
}

TEST_CASE("a request is the same whatever was kept of the ones before", "[model]") {
  const Api api = GENERATE(from_range(all_apis));
  const unsigned seed = GENERATE(range(0U, 8U));
  INFO(name_of(api) << " with the seed " << seed);
  Dice dice(seed);
  Encoding encoding;
  encoding.conversation = encoding.conversation.with({UserMessage{"begin"}});
  model::RequestEncoder encoder;
  for (int turn = 0; turn < 25; ++turn) {
    if (dice.one_in(15)) encoding.conversation = encoding.conversation.with({UserMessage{"a summary"}});
    if (dice.one_in(10)) encoding.dialect.needs_short_call_ids = !encoding.dialect.needs_short_call_ids;
    if (dice.one_in(10)) encoding.dialect.needs_turn_after_tool = true;
    if (dice.one_in(10)) encoding.conversation = without_reasoning(encoding.conversation);
    add_random_turn(encoding.conversation, api, dice);
    const model::Query query = encoding.query(api, dice.one_in(10) ? "another" : "bound");
    REQUIRE(encoder.body(query) == body_in_one_go(query));
  }
}

}  // namespace
}  // namespace zero::test
