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
    "reasoning",
};

constexpr int64_t smallest_useful_cap = 256;

bool has_field(std::string_view body, std::string_view field) {
  return contains(body, concat("\"", field, "\":"));
}

/// As a whole word. `words` is JSON, so a line break before it is an escape.
bool names_field(std::string_view words, std::string_view field) {
  return Regex(concat(R"((\b|\\n))", lowercase(field), R"(\b)")).found_in(words);
}

/// Sets the flag and returns true, the first time that `needed` holds.
bool learn(bool& flag, bool needed) {
  return needed && !std::exchange(flag, true);
}

}  // namespace

Dialect::Dialect(const config::Provider& provider)
    : omitted(provider.omit_fields.begin(), provider.omit_fields.end()),
      cap_field(provider.catalog_id == "openai" ? "max_completion_tokens" : "max_tokens"),
      needs_reasoning_content(provider.catalog_id == "deepseek"),
      needs_short_call_ids(provider.catalog_id == "mistral"),
      needs_turn_after_tool(provider.catalog_id == "mistral") {
  if (provider.format == config::WireFormat::chat && provider.catalog_id != "openai")
    omitted.insert("prompt_cache_key");
}

std::optional<std::string> Dialect::adapt(const Fault& fault, std::string_view body,
                                          std::optional<int64_t> sent_cap) {
  const std::string& words = fault.words;
  const bool has_bounds = has_field(body, "pattern") || has_field(body, "maxLength");
  if (learn(needs_plain_schemas,
            has_bounds && (contains(words, "grammar") || contains(words, "schema conversion")))) {
    return "leaving pattern and maxLength out of tool schemas";
  }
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
  constexpr std::string_view objections[]{"unsupported",  "not supported",   "unknown",
                                          "unrecognized", "not permitted",   "not allowed",
                                          "unexpected",   "extra_forbidden", "must be verified"};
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
