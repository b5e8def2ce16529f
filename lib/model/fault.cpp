#include "model/fault.hpp"

#include <nlohmann/json.hpp>

#include "base/regex.hpp"
#include "base/text.hpp"
#include "os/clock.hpp"

namespace zero::model {
namespace {

using Kind = Fault::Kind;
using Phrases = std::initializer_list<std::string_view>;

const Phrases overflow_phrases{"context_length_exceeded",
                               "maximum context length",
                               "exceeds the context window",
                               "prompt is too long",
                               "input token count",
                               "exceed_context_size_error",
                               "context size",
                               "reduce the length of the messages",
                               "greater than the context length",
                               "too large for model",
                               "request_too_large",
                               "exceed context limit",
                               "maximum prompt length",
                               "longer than the model's context length",
                               "context window exceeds limit",
                               "exceeded model token limit",
                               "prompt too long",
                               "prompt exceeds max length",
                               "range of input length should be",
                               "input is too long",
                               "maximum allowed input length"};
const Phrases policy_codes{"misalignment_policy_violation", "bio_policy", "data_residency_mismatch"};
// "billing" is not among these: Gemini mentions it in every 429.
const Phrases exhaustion_phrases{"insufficient_quota",           "credit_balance_exhausted",
                                 "_spend_limit_exceeded",        "organization_usage_limit_exceeded",
                                 "enforced_spend_limit_reached", R"("code":"1113")",
                                 "credit balance is too low",    "specified api usage limits"};

constexpr std::pair<std::string_view, int> statuses_of_types[]{
    {"invalid_request_error", 400}, {"invalid_prompt", 400},   {"authentication_error", 401},
    {"invalid_api_key", 401},       {"billing_error", 402},    {"permission_error", 403},
    {"not_found_error", 404},       {"rate_limit_error", 429}, {"rate_limit_exceeded", 429},
};

bool mentions(std::string_view words, Phrases phrases) {
  return std::ranges::any_of(phrases, [&](std::string_view phrase) { return contains(words, phrase); });
}

/// Groq answers 413 when a minute's tokens are used up. Waiting helps unless this request alone is too big.
Kind kind_of_token_rate_limit(std::string_view words) {
  const auto number_after = [&](std::string_view label) {
    return parse_count(Regex(concat(label, R"(:? (\d+))")).capture(words).value_or(""));
  };
  const std::optional<int64_t> limit = number_after("limit");
  return limit && number_after("requested") > limit ? Kind::exhausted : Kind::outage;
}

Kind kind_of(int status, std::string_view words) {
  if (mentions(words, policy_codes)) return Kind::stopped;
  if (status == 402 || mentions(words, exhaustion_phrases)) return Kind::exhausted;
  if (mentions(words, {"tokens per minute", "tokens per min "})) return kind_of_token_rate_limit(words);
  if (status == 401 || status == 403 || mentions(words, {"api_key_invalid", "api key not valid"}))
    return Kind::forbidden;
  if (status == 413 || (status != 429 && mentions(words, overflow_phrases))) return Kind::overflow;
  if (contains(words, "tool_use_failed")) return Kind::slip;
  // llama.cpp answers 500 when it was started without the flag that tools need.
  if (contains(words, "--jinja")) return Kind::rejected;
  return status == 408 || status == 409 || status == 429 || status >= 500 ? Kind::outage : Kind::rejected;
}

/// Gemini's gateway wraps the error in a list, and Responses puts it in `response`.
const Json& error_in(const Json& body) {
  for (const Json* holder : {&body, &json::first(body), &json::member(body, "response"),
                             &json::first(json::member(body, "choices"))}) {
    if (const Json& error = json::member(*holder, "error"); !error.is_null()) return error;
  }
  return body;
}

std::string message_of(const Json& error) {
  if (error.is_string()) return error.get<std::string>();
  const std::string& upstream = json::text(json::member(error, "metadata"), "raw");
  const std::string& message = json::text(error, "message");
  if (message.empty()) return json::dump(error);
  return upstream.empty() ? message : concat(message, ": ", upstream);
}

Fault make_fault(int status, const std::string& prefix, const Json& error) {
  // A failed generation is the model's text, in which any phrase may turn up.
  Json own_words = error;
  if (own_words.is_object()) own_words.erase("failed_generation");
  const std::string words = lowercase(json::dump(own_words));
  Fault fault(kind_of(status, words), prefix + message_of(error));
  fault.words = words;
  fault.is_rate_limit = status == 429;
  // Gemini's daily quota comes back by itself, though not within the wait that its error names.
  if (contains(words, "perday")) fault.should_retry = false;
  for (const Json& detail : json::items(error, "details")) {
    if (detail.contains("retryDelay")) fault.retry_after = parse_duration(json::text(detail, "retryDelay"));
  }
  return fault;
}

Exit exit_for(Kind kind) {
  if (kind == Kind::outage) return Exit::try_later;
  return kind == Kind::slip || kind == Kind::overflow ? Exit::incomplete : Exit::setup;
}

}  // namespace

Fault::Fault(Kind kind_of_fault, const std::string& message)
    : Error(exit_for(kind_of_fault), message), kind(kind_of_fault) {}

Fault fault_from_response(int status, std::string_view body) {
  const Json parsed = json::parse_or_null(body);
  Fault fault = make_fault(status, concat("HTTP ", status, trim(body).empty() ? "" : ": "),
                           parsed.is_null() ? Json(trim(body)) : error_in(parsed));
  fault.status = status;
  return fault;
}

Fault fault_from_frame(const Json& frame) {
  const Json& error = error_in(frame);
  int64_t status = json::count(error, "code", parse_count(json::text(error, "code")).value_or(500));
  for (const auto& [type, its_status] : statuses_of_types) {
    if (json::text(error, "type") == type || json::text(error, "code") == type) status = its_status;
  }
  if (contains(json::text(error, "code"), "image")) status = 400;
  return make_fault(status >= 400 && status < 600 ? static_cast<int>(status) : 500,
                    "error in the stream: ", error);
}

std::optional<Duration> parse_retry_after(const std::string& milliseconds,
                                          const std::string& seconds_or_date) {
  if (const auto wait = parse_duration(milliseconds + "ms")) return wait;
  if (const auto wait = parse_duration(seconds_or_date)) return wait;
  const std::optional<os::Time> date = os::parse_http_date(seconds_or_date);
  if (!date) return std::nullopt;
  return std::max(0ms, std::chrono::ceil<Duration>(*date - os::now()));
}

}  // namespace zero::model
