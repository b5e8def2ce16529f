#include "model/wire.hpp"

#include <nlohmann/json.hpp>

#include "base/ascii.hpp"
#include "base/encoding.hpp"
#include "os/random.hpp"

namespace zero::model {
namespace {

constexpr size_t short_id_length = 9;

void drop_string_bounds(Json& schema) {
  if (!schema.is_structured()) return;
  // A property may itself be called "pattern", and is then an object.
  if (json::member(schema, "pattern").is_string()) schema.erase("pattern");
  if (json::member(schema, "maxLength").is_number()) schema.erase("maxLength");
  for (Json& inner : schema) drop_string_bounds(inner);
}

/// OpenAI and Gemini refuse an array that doesn't say what it holds, or says it in the older form of a tuple.
void give_arrays_items(Json& schema) {
  if (!schema.is_structured()) return;
  const Json& type = json::member(schema, "type");
  if (type == "array" || (type.is_array() && std::find(type.begin(), type.end(), "array") != type.end())) {
    Json& items = schema["items"];
    if (!items.is_object())
      items = items.is_array() && !items.empty() ? Json{{"anyOf", items}} : Json::object();
  }
  for (Json& inner : schema) give_arrays_items(inner);
}

/// A schema's properties as JSON text: the required ones in the order of that list, and then the rest.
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
  return message.native.binding == binding ? json::parse_or_null(message.native.json) : Json();
}

Json Query::parameters(const ToolSpec& tool) const {
  Json schema = arguments_of(tool.parameters);
  schema["type"] = "object";
  if (!schema["properties"].is_object()) schema["properties"] = Json::object();
  give_arrays_items(schema);
  if (dialect.needs_plain_schemas) drop_string_bounds(schema);
  return schema;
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

// A model writes arguments in the schema's order, and llama.cpp's grammar holds it to that. Json sorts its
// keys, which would have it write new_string before old_string, and a file's content before its path.
std::string request_body(const Wire& wire, const Query& query) {
  std::string body = json::dump(wire.encode(query));
  for (const ToolSpec& tool : query.conversation.tools()) {
    const Json schema = query.parameters(tool);
    const std::string whole = json::dump(schema);
    const std::string sorted = json::dump(schema["properties"]);
    // The tools come last, and whatever text matches is given an equal value.
    const size_t at = body.rfind(whole);
    if (at != npos) body.replace(body.find(sorted, at), sorted.size(), required_first(schema));
  }
  return body;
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
