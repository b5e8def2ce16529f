#include "model/wire.hpp"

#include <nlohmann/json.hpp>

#include <charconv>

#include "base/ascii.hpp"
#include "base/encoding.hpp"
#include "model/schema_dialect.hpp"
#include "os/random.hpp"

namespace zero::model {
namespace {

constexpr size_t short_id_length = 9;

/// A schema's properties as JSON text: the required ones in the order of that list, and then the rest. A
/// model writes arguments in the schema's order, and llama.cpp's grammar holds it to that. Json sorts its
/// keys, which would have it write new_string before old_string, and a file's content before its path.
std::string required_first(const Json& schema) {
  Json rest = schema["properties"];
  Strings members;
  const auto add = [&](const std::string& name) {
    members.push_back(concat(json::dump(name), ":", json::dump(rest[name])));
  };
  for (const Json& name : json::items(schema, "required")) {
    if (!name.is_string() || !rest.contains(name.get<std::string>())) continue;
    add(name);
    rest.erase(name.get<std::string>());
  }
  for (const auto& property : rest.items()) add(property.key());
  return concat("{", join(members, ","), "}");
}

}  // namespace

Json Query::native(const AssistantMessage& message) const {
  const std::string_view bound = message.native.binding;
  const size_t space = bound.rfind(' ');
  size_t digest = 0;
  std::from_chars(bound.data() + (space + 1), bound.data() + bound.size(), digest);
  const bool holds = bound.substr(0, space) == server && conversation.grew_from(digest);
  return holds ? json::parse_or_null(message.native.json) : Json();
}

std::string Query::description(const ToolSpec& tool) const {
  const bool is_open = dialect.needs_open_schemas && tool.traits.name.empty();
  return is_open ? concat(tool.description, "\nIts arguments: ", tool.parameters) : tool.description;
}

Json Query::parameters(const ToolSpec& tool) const {
  const bool is_open = dialect.needs_open_schemas && tool.traits.name.empty();
  Json schema = tool_schema(arguments_of(is_open ? "" : tool.parameters), format);
  if (dialect.needs_plain_schemas) schema = plain_schema(schema);
  schema["properties"] = json::verbatim(required_first(schema));
  return schema;
}

Json Query::native_schema() const {
  if (!answer_schema || !model.takes_schema || !dialect.sends("json_schema")) return nullptr;
  return model::answer_schema(*answer_schema, format).value_or(Json());
}

bool Query::has_reasoning_content() const {
  constexpr std::string_view field = "reasoning_content";
  const auto has_it = [&](const Message& message) {
    const auto* assistant = std::get_if<AssistantMessage>(&message);
    return assistant && contains(assistant->native.json, field) && native(*assistant).contains(field);
  };
  return format == config::WireFormat::chat && dialect.sends(field) &&
         std::ranges::any_of(conversation.messages(), has_it);
}

void Draft::end(Finish how, std::string why) {
  finish = how;
  detail = std::move(why);
}

std::string Draft::add_call(std::string id, std::string name, std::string arguments) {
  if (id.empty() || std::ranges::find(calls, id, &ToolCall::id) != calls.end())
    id = os::random_hex(short_id_length);
  calls.push_back({id, std::move(name), trim(arguments).empty() ? "{}" : std::move(arguments)});
  return id;
}

const Wire& wire_for(config::WireFormat format) {
  switch (format) {
    case config::WireFormat::responses: return responses_wire;
    case config::WireFormat::messages: return messages_wire;
    case config::WireFormat::gemini: return gemini_wire;
    default: return chat_wire;
  }
}

Json arguments_of(std::string_view arguments) {
  Json parsed = json::parse_or_null(arguments);
  return parsed.is_object() ? std::move(parsed) : Json::object();
}

std::string sendable_arguments(const std::string& arguments) {
  return json::parse_or_null(arguments).is_object() ? arguments : "{}";
}

std::string arguments_text(const Json& arguments) {
  if (arguments.is_null()) return "";
  return arguments.is_string() ? arguments.get<std::string>() : json::dump(arguments);
}

std::string short_call_id(std::string_view id) {
  const bool fits = id.size() == short_id_length && std::ranges::all_of(id, ascii::is_alnum);
  return fits ? std::string(id) : sha256_hex(id).substr(0, short_id_length);
}

std::string portable_call_id(const std::string& id) {
  const auto is_plain = [](unsigned char c) { return ascii::is_alnum(c) || c == '_' || c == '-'; };
  return !id.empty() && id.size() <= 40 && std::ranges::all_of(id, is_plain) ? id : short_call_id(id);
}

std::string data_url(const Image& image) {
  return concat("data:", image.media_type, ";base64,", image.base64);
}

std::optional<Money> reported_cost(const Json& usage) {
  const auto dollars = [](const Json& number) {
    return number.is_number() && number >= 0 && number < 1e6 ? std::optional(Money::from_dollars(number))
                                                             : std::nullopt;
  };
  const std::optional<Money> cost = dollars(json::member(usage, "cost"));
  // With the user's own key at the maker, the router counts only its fee.
  const Json& upstream = json::member(json::member(usage, "cost_details"), "upstream_inference_cost");
  return cost && json::flag(usage, "is_byok") ? known_sum(cost, dollars(upstream)) : cost;
}

Json cache_mark() {
  return {{"type", "ephemeral"}};
}

Json marked_system(const Conversation& conversation) {
  const std::string_view steady = conversation.steady_system();
  const std::string_view rest = std::string_view(conversation.system()).substr(steady.size());
  Json blocks = Json::array({{{"type", "text"}, {"text", steady}, {"cache_control", cache_mark()}}});
  if (!trim(rest).empty()) blocks.push_back({{"type", "text"}, {"text", rest}});
  return blocks;
}

Tokens openai_tokens(const Json& usage, std::string_view input, std::string_view output) {
  const Json& cache = json::member(usage, concat(input, "_details"));
  const int64_t prompt = json::count(usage, input);
  Tokens tokens;
  tokens.cache_read =
      json::count(cache, "cached_tokens",
                  json::count(usage, "prompt_cache_hit_tokens", json::count(usage, "cached_tokens")));
  tokens.cache_write = json::count(cache, "cache_write_tokens");
  tokens.input = std::max<int64_t>(0, prompt - tokens.cache_read - tokens.cache_write);
  // Gateways to Gemini leave thinking out of the output, but not out of the total.
  tokens.output = std::max(json::count(usage, output), json::count(usage, "total_tokens") - prompt);
  tokens.reasoning = json::count(json::member(usage, concat(output, "_details")), "reasoning_tokens");
  return tokens;
}

int64_t thinking_budget(Effort effort) {
  constexpr std::array<int64_t, 7> budgets{0, 1024, 2048, 8192, 16384, 24576, 24576};
  return budgets.at(static_cast<size_t>(effort));
}

}  // namespace zero::model
