#include "protocol/event_json.hpp"

#include <nlohmann/json.hpp>

namespace zero {

std::string_view status_name(Exit exit) {
  switch (exit) {
    case Exit::done: return "success";
    case Exit::incomplete: return "incomplete";
    case Exit::blocked: return "blocked";
    case Exit::budget: return "over_budget";
    default: return exit > exit_for_signal(0) ? "interrupted" : "error";
  }
}

std::string_view error_code(Exit exit) {
  switch (exit) {
    case Exit::failure: return "internal_error";
    case Exit::usage: return "usage_error";
    case Exit::setup:
    case Exit::try_later: return "provider_error";
    default: return status_name(exit);
  }
}

Tokens tokens_in(const Json& fields) {
  Tokens tokens{.cache_read = json::count(fields, "cachedInputTokens"),
                .cache_write = json::count(fields, "cacheWriteTokens"),
                .output = json::count(fields, "completionTokens"),
                .reasoning = json::count(fields, "reasoningTokens")};
  tokens.input = std::max<int64_t>(0, json::count(fields, "promptTokens") - tokens.prompt());
  return tokens;
}

Json tokens_json(const Tokens& tokens, std::optional<Money> cost) {
  Json fields{{"promptTokens", tokens.prompt()},
              {"completionTokens", tokens.output},
              {"totalTokens", tokens.total()}};
  if (tokens.cache_read > 0) fields["cachedInputTokens"] = tokens.cache_read;
  if (const int64_t written = tokens.cache_write + tokens.cache_write_1h; written > 0)
    fields["cacheWriteTokens"] = written;
  if (tokens.cache_write_1h > 0) fields["cacheWrite1hTokens"] = tokens.cache_write_1h;
  if (tokens.reasoning > 0) fields["reasoningTokens"] = tokens.reasoning;
  if (cost) fields["costUsd"] = cost->dollars();
  return fields;
}

Json usage_json(const event::Usage& usage) {
  Json fields = tokens_json(usage.tokens, usage.cost);
  fields["model"] = usage.model;
  if (usage.failed) fields["failed"] = true;
  if (usage.estimated) fields["estimated"] = true;
  return fields;
}

Json refusal_json(const event::ToolRefused& refusal) {
  Json fields{{"name", refusal.tool},
              {"action", "deny"},
              {"permissionGranted", false},
              {"sideEffect", name_of(refusal.effect)},
              {"reason", refusal.reason}};
  if (!refusal.flag.empty()) fields["needs"] = refusal.flag;
  return fields;
}

Json result_json(const ToolResult& result, std::string_view output) {
  Json fields{{"name", result.name},
              {"status", result.failed ? "error" : "ok"},
              {"output", output},
              {"truncated", result.truncated || output.size() < result.output.size()}};
  if (!result.changed_files.empty()) fields["changedFiles"] = result.changed_files;
  return fields;
}

Json run_end_json(const event::RunEnded& end) {
  Json fields{{"status", status_name(end.exit)},
              {"exitCode", static_cast<int>(end.exit)},
              {"requests", end.requests},
              {"usage", tokens_json(end.tokens, end.cost)}};
  if (!end.reason.empty()) fields["reason"] = end.reason;
  for (const event::ToolRefused& refusal : end.refusals) {
    fields["refusals"].push_back(refusal_json(refusal));
    fields["refusals"].back()["id"] = refusal.call_id;
  }
  return fields;
}

}  // namespace zero
