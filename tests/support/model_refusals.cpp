// What hosted APIs refuse, by their SDKs' documentation and their users' reports.
#include <nlohmann/json.hpp>

#include <algorithm>

#include "base/encoding.hpp"
#include "base/regex.hpp"
#include "base/wildcard.hpp"
#include "support/model_api.hpp"

namespace zero::test {
namespace {

using Objects = std::vector<const Json*>;

void collect_objects(const Json& value, Objects& found) {
  if (value.is_object()) found.push_back(&value);
  if (!value.is_structured()) return;
  for (const Json& inner : value) collect_objects(inner, found);
}

bool any_object(const Json& value, const std::function<bool(const Json&)>& condition) {
  Objects objects;
  collect_objects(value, objects);
  return std::ranges::any_of(objects, [&](const Json* object) { return condition(*object); });
}

std::string text_at(const Json& body, const char* pointer) {
  const Json::json_pointer where(pointer);
  return body.contains(where)
             ? lowercase(body[where].is_string() ? body[where].get<std::string>() : json::dump(body[where]))
             : "";
}

std::string effort_refusal(const std::string& model, const Json& body) {
  constexpr const char* gemini_level = "/generationConfig/thinkingConfig/thinkingLevel";
  // clang-format off
  const std::tuple<const char*, const char*, const char*> refused[]{
    {"*claude-sonnet-5-[56]", "/thinking/type",        "disabled"},
    {"*claude-*-4-6",         "/output_config/effort", "xhigh"},
    {"gemini-3.8-flash",      gemini_level,            "minimal xhigh"},
    {"gemini-2.5-pro",        "/generationConfig/thinkingConfig/thinkingBudget", "0"},
    {"gpt-6.2-sol",           "/reasoning/effort",     "none minimal"},
    {"openai/gpt-oss-*",      "/reasoning_effort",     "none minimal xhigh max"},
    {"mistral-*",             "/reasoning_effort",     "minimal low medium xhigh max"},
    {"kimi-k3",               "/reasoning_effort",     "none minimal medium xhigh"},
  };
  // clang-format on
  for (const auto& [pattern, pointer, values] : refused) {
    const std::string value = text_at(body, pointer);
    if (wildcard_match(pattern, model) && !value.empty() && is_one_of(value, values))
      return "This model cannot think like that.";
  }
  return "";
}

std::string tools_refusal(Api api, const Json& tools) {
  if (api == Api::messages) {
    for (const Json& tool : tools) {
      for (const auto& property : json::member(tool.at("input_schema"), "properties").items()) {
        if (!Regex("^[a-zA-Z0-9_.-]{1,64}$").found_in(property.key()))
          return "tools.0.custom.input_schema.properties: Property keys should match pattern";
      }
    }
    const auto is_old_draft = [](const Json& part) {
      return json::member(part, "exclusiveMinimum").is_boolean() || json::member(part, "items").is_array();
    };
    return any_object(tools, is_old_draft)
               ? "tools.0.custom.input_schema: It must match JSON Schema draft 2020-12"
               : "";
  }
  const auto is_bad = [&](const Json& part) {
    return (json::text(part, "type") == "array" && !json::member(part, "items").is_object()) ||
           contains(json::text(part, "pattern"), "(?!") ||
           (api == Api::gemini && (part.contains("$schema") || part.contains("exclusiveMinimum")));
  };
  return any_object(tools, is_bad) ? "Invalid schema for function 't'" : "";
}

std::string structured_output_refusal(const Json& body) {
  for (const char* pointer : {"/response_format/json_schema", "/text/format", "/output_config/format"}) {
    if (!body.contains(Json::json_pointer(pointer))) continue;
    const Json& format = body[Json::json_pointer(pointer)];
    const auto is_bad = [&](const Json& part) {
      const bool is_partial = json::member(part, "properties").size() != json::items(part, "required").size();
      return json::member(part, "minimum").is_number() || json::member(part, "allOf").is_array() ||
             (json::text(part, "type") == "object" && (json::member(part, "additionalProperties") != false ||
                                                       (is_partial && json::flag(format, "strict"))));
    };
    if (json::text(format["schema"], "type") != "object" || any_object(format["schema"], is_bad))
      return "Invalid schema for response_format 'answer'";
  }
  return "";
}

std::string image_refusal(const std::string& model, const Json& body) {
  const auto is_too_tall = [](const Json& part) {
    const std::string png = from_base64(json::text(part, "data").substr(0, 32)).value_or("");
    return json::text(part, "media_type") == "image/png" && png.size() == 24 &&
           static_cast<unsigned char>(png[22]) * 256 + static_cast<unsigned char>(png[23]) > 8000;
  };
  if (any_object(body, is_too_tall))
    return "At least one of the image dimensions exceed max allowed size: 8000 pixels";
  if (model.starts_with("gemini-") &&
      any_object(body, [](const Json& part) { return json::text(part, "mimeType") == "image/gif"; }))
    return "Unsupported MIME type: image/gif";
  const bool is_blind = is_one_of(model, "deepseek-v4-pro openai/gpt-oss-120b glm-5.3");
  return is_blind && any_object(body, [](const Json& part) { return part.contains("image_url"); })
             ? "unknown variant `image_url`"
             : "";
}

Json without_marks(Json messages) {
  for (Json& message : messages) {
    for (Json& block : message["content"]) block.erase("cache_control");
  }
  return messages;
}

std::string thinking_refusal(const std::string& model, const Json& body,
                             const std::function<std::vector<HttpRequest>()>& all) {
  const auto is_thinking = [](const Json& part) { return json::text(part, "type") == "thinking"; };
  const Json messages = without_marks(body.at("messages"));
  if (text_at(body, "/thinking/type") == "enabled" && model.starts_with("claude-") && messages.size() == 3 &&
      json::text(messages[2]["content"][0], "type") == "tool_result" && !any_object(messages[1], is_thinking))
    return "Expected `thinking` or `redacted_thinking`, but found `tool_use`.";
  for (auto turn = messages.begin(); model == "claude-sonnet-5-5" && turn != messages.end(); ++turn) {
    const auto was_asked = [&](const HttpRequest& earlier) {
      return without_marks(earlier.json().at("messages")) == Json(messages.begin(), turn);
    };
    if (any_object(*turn, is_thinking) && std::ranges::none_of(all(), was_asked))
      return "Invalid `signature` in `thinking` block";
  }
  Objects objects;
  collect_objects(body, objects);
  const auto marks =
      std::ranges::count_if(objects, [](const Json* part) { return part->contains("cache_control"); });
  return marks > 4 ? "A maximum of 4 blocks with cache marks may be provided." : "";
}

}  // namespace

std::string hosted_refusal(const HttpRequest& request, const std::function<std::vector<HttpRequest>()>& all) {
  const Api api = api_of(request);
  const Json body = request.json();
  const std::string model(
      Regex("models/([^:]+):").capture(request.target).value_or(json::text(body, "model")));
  if (is_one_of(model, "claude-opus-4-1 claude-sonnet-4-5")) return "model: " + model;
  if (api == Api::chat && model.starts_with("gpt-6") && body.contains("tools"))
    return "Function tools with reasoning_effort are not supported here. Please use /v1/responses instead.";
  for (const std::string& refusal :
       {effort_refusal(model, body), tools_refusal(api, json::items(body, "tools")),
        structured_output_refusal(body), image_refusal(model, body)}) {
    if (!refusal.empty()) return refusal;
  }
  return api == Api::messages ? thinking_refusal(model, body, all) : "";
}

}  // namespace zero::test
