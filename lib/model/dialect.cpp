#include "model/dialect.hpp"

#include <algorithm>
#include <utility>

#include "base/regex.hpp"

namespace zero::model {
namespace {

/// The fields that a request works without.
constexpr std::string_view optional_fields[]{
    "stream_options",   "prompt_cache_key", "reasoning_content", "reasoning_details",
    "reasoning_effort", "extra_content",    "cache_control",     "output_config",
    "thinkingConfig",   "summary",          "include",           "store",
    "reasoning",        "service_tier",     "serviceTier",       "thinking",
};

constexpr int64_t smallest_useful_cap = 256;

bool has_field(std::string_view body, std::string_view field) {
  return contains(body, concat("\"", field, "\":"));
}

/// As a whole word. `words` is JSON, so a line break before it is an escape.
bool names_field(std::string_view words, std::string_view field) {
  const std::string spellings = field == "serviceTier" ? "service_?tier" : lowercase(field);
  return Regex(concat(R"((\b|\\n))", spellings, R"(\b)")).found_in(words);
}

/// Sets the flag and returns true, the first time that `needed` holds.
bool learn(bool& flag, bool needed) {
  return needed && !std::exchange(flag, true);
}

}  // namespace

Dialect::Dialect(const config::Provider& provider)
    : omitted(provider.omit_fields.begin(), provider.omit_fields.end()),
      cap_field(provider.catalog_id == "openai" || provider.cloud == config::Cloud::azure
                    ? "max_completion_tokens"
                    : "max_tokens"),
      needs_reasoning_content(provider.catalog_id == "deepseek"),
      needs_short_call_ids(provider.catalog_id == "mistral"),
      needs_turn_after_tool(provider.catalog_id == "mistral"),
      is_on_cloud(provider.cloud != config::Cloud::none),
      is_on_vertex(provider.cloud == config::Cloud::google) {
  if (provider.format == config::WireFormat::chat && provider.catalog_id != "openai")
    omitted.insert("prompt_cache_key");
}

std::optional<std::string> Dialect::adapt(const Fault& fault, std::string_view body,
                                          std::optional<int64_t> sent_cap) {
  const std::string& words = fault.words;
  if (auto remedy = adapt_schemas(fault, body)) return remedy;
  if (fault.kind != Fault::Kind::rejected && fault.kind != Fault::Kind::overflow) return std::nullopt;
  if (auto remedy = adapt_shape(words, body)) return remedy;
  const bool about_cap = contains(words, "max_tokens") || contains(words, "in the completion") ||
                         contains(words, "max_completion_tokens") || contains(words, "max_output_tokens");
  if (about_cap && sent_cap > smallest_useful_cap) {
    std::optional<int64_t>& cap = fault.kind == Fault::Kind::overflow ? fitting_cap : largest_cap;
    cap = std::max(smallest_useful_cap, *sent_cap / 4);
    return concat("lowering the output limit to ", *cap, " tokens");
  }
  return fault.kind == Fault::Kind::rejected ? omit_named_field(words, body) : std::nullopt;
}

std::optional<std::string> Dialect::adapt_schemas(const Fault& fault, std::string_view body) {
  const auto says = [&](std::initializer_list<std::string_view> phrases) {
    return std::ranges::any_of(phrases,
                               [&](std::string_view phrase) { return contains(fault.words, phrase); });
  };
  // llama.cpp answers 500 when it can't turn a schema into a grammar.
  const bool is_rejected = fault.kind == Fault::Kind::rejected;
  const bool of_tools =
      says({"grammar", "schema conversion"}) ||
      (is_rejected && says({"schema for function", "input_schema", "function_declarations",
                            "functiondeclarations", "function.parameters", "].parameters"}));
  const bool has_answer_schema =
      contains(body, R"("type":"json_schema")") || has_field(body, "responseJsonSchema");
  const bool of_answer =
      is_rejected && says({"response_format", "text.format", "output_config.format", "output_format",
                           "json_schema", "responsejsonschema", "mime", "structured output", "grammar"});
  if (has_answer_schema && (of_answer || (is_rejected && !of_tools && says({"schema"}))) &&
      omitted.emplace("json_schema").second)
    return "asking for the schema in the prompt alone";
  if (!of_tools) return std::nullopt;
  if (learn(needs_plain_schemas, true)) return "with plainer schemas for the tools";
  if (learn(needs_open_schemas, is_rejected)) return "describing the arguments of added tools in words";
  return std::nullopt;
}

std::optional<std::string> Dialect::adapt_shape(std::string_view words, std::string_view body) {
  const bool misses_something = contains(words, "missing") || contains(words, "passed back");
  if (learn(needs_reasoning_content, misses_something && contains(words, "reasoning_content"))) {
    return "sending reasoning_content on every turn";
  }
  if (learn(needs_signatures,
            misses_something && contains(words, "thought_signature") && has_field(body, "tool_calls"))) {
    return "marking the calls that have no signature";
  }
  if (learn(needs_short_call_ids, contains(words, "length of 9"))) return "shortening tool call ids";
  if (learn(needs_turn_after_tool, contains(words, "role 'user' after role 'tool'"))) {
    return "putting an assistant turn after tool results";
  }
  if (cap_field == "max_tokens" && has_field(body, cap_field) &&
      contains(words, "use 'max_completion_tokens'")) {
    cap_field = "max_completion_tokens";
    return "sending max_completion_tokens";
  }
  return std::nullopt;
}

std::optional<std::string> Dialect::omit_named_field(std::string_view words, std::string_view body) {
  constexpr std::string_view objections[]{"unsupported",      "not supported",        "unknown",
                                          "unrecognized",     "not permitted",        "not allowed",
                                          "unexpected",       "extra_forbidden",      "must be verified",
                                          "does not support", "invalid service_tier", "not available"};
  if (std::ranges::none_of(objections, [&](std::string_view word) { return contains(words, word); }))
    return std::nullopt;
  for (const std::string_view field : optional_fields) {
    if (has_field(body, field) && names_field(words, field) && omitted.emplace(field).second) {
      return concat("leaving ", field, " out");
    }
  }
  return std::nullopt;
}

}  // namespace zero::model
