#include "model/schema_dialect.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace zero::model {
namespace {

using config::WireFormat;

constexpr std::string_view plain_keywords = "type description properties required items enum";
constexpr std::string_view gemini_keywords =
    "$id $defs $ref $anchor type format title description enum items prefixItems minItems maxItems minimum "
    "maximum anyOf oneOf properties additionalProperties required";
/// Those that the structured output of both OpenAI and Anthropic takes.
constexpr std::string_view answer_keywords =
    "$defs $ref type title description enum const items anyOf properties additionalProperties required";

/// Calls `take` with `schema` and then with each schema in it.
template <typename AnyJson>
void for_each_schema(AnyJson& schema, const auto& take) {
  if (!schema.is_object()) return;
  take(schema);
  for (auto& [keyword, value] : schema.items()) {
    if (is_one_of(keyword, "properties patternProperties $defs definitions allOf anyOf oneOf prefixItems")) {
      for (AnyJson& inner : value) for_each_schema(inner, take);
    } else if (is_one_of(keyword, "items additionalProperties propertyNames contains not if then else")) {
      for_each_schema(value, take);
    }
  }
}

bool holds_anywhere(const Json& schema, const auto& condition) {
  bool holds = false;
  for_each_schema(schema, [&](const Json& part) { holds |= condition(part); });
  return holds;
}

bool allows_type(const Json& schema, std::string_view name) {
  const Json& type = json::member(schema, "type");
  return type == name || (type.is_array() && std::find(type.begin(), type.end(), name) != type.end());
}

void rename(Json& schema, const char* from, const char* to) {
  if (schema.contains(from) && !schema.contains(to)) schema[to] = schema[from];
  schema.erase(from);
}

/// Rewrites what older drafts have, and makes an array say what it holds.
void modernise(Json& schema) {
  schema.erase("$schema");
  rename(schema, "definitions", "$defs");
  if (json::text(schema, "$ref").starts_with("#/definitions/"))
    schema["$ref"] = replace_all(json::text(schema, "$ref"), "#/definitions/", "#/$defs/");
  for (const auto& [flag, bound] :
       {std::pair{"exclusiveMinimum", "minimum"}, std::pair{"exclusiveMaximum", "maximum"}}) {
    if (!json::member(schema, flag).is_boolean()) continue;
    const bool is_exclusive = json::flag(schema, flag);
    schema.erase(flag);
    if (is_exclusive) rename(schema, bound, flag);
  }
  if (json::member(schema, "required").is_boolean()) schema.erase("required");
  if (!allows_type(schema, "array") || json::member(schema, "items").is_object()) return;
  Json& items = schema["items"];
  items = items.is_array() && !items.empty() ? Json{{"anyOf", items}} : Json::object();
}

void keep_only(Json& schema, std::string_view keywords) {
  if (schema.contains("const") && !is_one_of("const", keywords))
    schema["enum"] = Json::array({schema["const"]});
  if (!is_one_of("oneOf", keywords)) rename(schema, "oneOf", "anyOf");
  // Gemini and OpenAI take nothing beside a reference.
  const std::string_view kept =
      schema.contains("$ref") && is_one_of("$ref", keywords) ? "$ref $defs" : keywords;
  for (auto member = schema.begin(); member != schema.end();)
    member = is_one_of(member.key(), kept) ? std::next(member) : schema.erase(member);
}

bool looks_around(std::string_view pattern) {
  return contains(pattern, "(?=") || contains(pattern, "(?!") || contains(pattern, "(?<");
}

/// Whether it takes any value, or an object with properties that it doesn't name. Structured output needs
/// each object closed.
bool is_open(const Json& schema) {
  if (!allows_type(schema, "object"))
    return std::ranges::none_of(std::array{"type", "$ref", "anyOf", "oneOf", "enum", "const"},
                                [&](const char* keyword) { return schema.contains(keyword); });
  const Json& others = json::member(schema, "additionalProperties");
  const Json& named = json::member(schema, "properties");
  const Json& required = json::items(schema, "required");
  return named.empty() || schema.contains("patternProperties") || !(others.is_null() || others == false) ||
         std::any_of(required.begin(), required.end(),
                     [&](const Json& name) { return !named.contains(name); });
}

bool is_nullable(const Json& schema) {
  const Json& choices = json::items(schema, "anyOf");
  return allows_type(schema, "null") || std::any_of(choices.begin(), choices.end(), is_nullable);
}

/// Strict mode wants every property. One that may be null loses nothing by that.
void require_nullable(Json& schema) {
  for (const auto& [name, property] : json::member(schema, "properties").items()) {
    const Json& required = json::items(schema, "required");
    if (is_nullable(property) && std::find(required.begin(), required.end(), name) == required.end())
      schema["required"].push_back(name);
  }
}

}  // namespace

Json tool_schema(Json schema, WireFormat format) {
  schema["type"] = "object";
  if (!schema["properties"].is_object()) schema["properties"] = Json::object();
  for_each_schema(schema, [&](Json& part) {
    modernise(part);
    if (format == WireFormat::gemini) keep_only(part, gemini_keywords);
    if (format != WireFormat::messages && looks_around(json::text(part, "pattern"))) part.erase("pattern");
  });
  return schema;
}

Json plain_schema(Json schema) {
  for_each_schema(schema, [](Json& part) { keep_only(part, plain_keywords); });
  return schema;
}

bool is_strict(const Json& schema) {
  return !holds_anywhere(schema, [](const Json& part) {
    return json::member(part, "properties").size() != json::items(part, "required").size();
  });
}

std::optional<Json> answer_schema(Json schema, WireFormat format) {
  for_each_schema(schema, modernise);
  const bool is_gemini = format == WireFormat::gemini;
  const auto is_beyond_it = [&](const Json& part) {
    const std::string& reference = json::text(part, "$ref");
    return part.contains("allOf") || part.contains("if") || part.contains("patternProperties") ||
           (!is_gemini && (is_open(part) || part.contains("prefixItems"))) ||
           !(reference.empty() || reference.starts_with("#/$defs/") ||
             (reference == "#" && format != WireFormat::messages));
  };
  if (!schema.is_object() || holds_anywhere(schema, is_beyond_it)) return std::nullopt;
  if (!is_gemini && json::member(schema, "type") != "object") return std::nullopt;
  for_each_schema(schema, [&](Json& part) {
    keep_only(part, is_gemini ? gemini_keywords : answer_keywords);
    if (is_gemini || !allows_type(part, "object")) return;
    part["additionalProperties"] = false;
    if (format != WireFormat::messages) require_nullable(part);
  });
  return schema;
}

}  // namespace zero::model
