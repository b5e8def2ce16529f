#include "protocol/event_json.hpp"

#include <nlohmann/json.hpp>

#include "base/enum_names.hpp"

namespace zero {
namespace {

constexpr EnumNames<Obstacle::Cause, 6> cause_names{"permission",  "secret",      "user_rule",
                                                    "user_answer", "broken_hook", "no_provider"};
constexpr EnumNames<FileStat::Kind, 3> change_names{"added", "modified", "deleted"};

void add_obstacles(Json& fields, const Obstacles& obstacles) {
  for (const Obstacle& obstacle : obstacles) {
    Json& entry = fields["obstacles"].emplace_back();
    entry = {{"cause", cause_names.of(obstacle.cause)}, {"reason", obstacle.reason}};
    if (!obstacle.flag.empty()) entry["needs"] = obstacle.flag;
  }
}

Json file_stat_json(const FileStat& file) {
  Json fields{{"path", file.path}, {"change", change_names.of(file.kind)}};
  if (!file.binary) fields.update({{"addedLines", file.added_lines}, {"removedLines", file.removed_lines}});
  return fields;
}

}  // namespace

std::string_view status_name(Exit exit) {
  switch (exit) {
    case Exit::done: return "success";
    case Exit::incomplete: return "incomplete";
    case Exit::blocked: return "blocked";
    case Exit::budget: return "over_budget";
    case Exit::waiting: return "waiting";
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

std::optional<Money> cost_in(const Json& fields) {
  const Json& dollars = json::member(fields, "costUsd");
  return dollars.is_number() ? std::optional(Money::from_dollars(dollars)) : std::nullopt;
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

Json switch_json(const event::ModelSwitched& switched) {
  constexpr EnumNames<event::ModelSwitched::Cause, 3> names{"fallback", "escalation", "new_task"};
  return {{"provider", switched.provider},
          {"model", switched.model},
          {"cause", names.of(switched.cause)},
          {"message", switched.message}};
}

Json outside_json(const event::RanOutside& run) {
  Json fields{{"command", run.command}};
  if (run.status) fields["exitCode"] = *run.status;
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
  add_obstacles(fields, result.obstacles);
  return fields;
}

ToolResult result_in(const Json& fields) {
  ToolResult result{.name = json::text(fields, "name"),
                    .output = json::text(fields, "output"),
                    .failed = json::text(fields, "status") == "error",
                    .truncated = json::flag(fields, "truncated"),
                    .obstacles = obstacles_in(fields)};
  result.changed_files = json::texts(fields, "changedFiles");
  return result;
}

Obstacles obstacles_in(const Json& fields) {
  Obstacles obstacles;
  for (const Json& entry : json::items(fields, "obstacles")) {
    obstacles.push_back({cause_names.parse(json::text(entry, "cause")).value_or(Obstacle::Cause::permission),
                         json::text(entry, "reason"), json::text(entry, "needs")});
  }
  return obstacles;
}

std::string_view name_of(event::Checked::Check check) {
  constexpr EnumNames<event::Checked::Check, 4> names{"output-schema", "verify-baseline", "verify",
                                                      "task-done"};
  return names.of(check);
}

Json check_json(const event::Checked& checked) {
  Json fields{{"name", name_of(checked.check)}, {"passed", checked.passed}};
  if (!checked.detail.empty()) fields["detail"] = checked.detail;
  if (!checked.changed_tests.empty()) fields["changedTests"] = checked.changed_tests;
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
  add_obstacles(fields, end.obstacles);
  if (!end.approval_id.empty()) fields["approvalId"] = end.approval_id;
  if (const Strings flags = flags_needed(end.obstacles); !flags.empty()) fields["needs"] = flags;
  for (const FileStat& file : end.changed_files) fields["files"].push_back(file_stat_json(file));
  return fields;
}

}  // namespace zero
