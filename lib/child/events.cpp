#include "child/events.hpp"

#include <nlohmann/json.hpp>

#include "protocol/event_json.hpp"

namespace zero::child {
namespace {

using json::count;
using json::text;

Ready ready_in(const Json& fields) {
  Ready ready{text(fields, "sessionId"), text(fields, "cwd"),      text(fields, "provider"),
              text(fields, "model"),     text(fields, "autonomy"), count(fields, "contextWindow")};
  for (const Json& tool : json::items(fields, "tools"))
    ready.tools.push_back(
        {text(tool, "name"), text(tool, "sideEffect"), text(tool, "permission") == "prompt"});
  return ready;
}

PlanUpdate plan_in(const Json& fields) {
  PlanUpdate plan;
  for (const Json& step : json::items(fields, "plan"))
    plan.steps.push_back({text(step, "content"), text(step, "status"), text(step, "notes")});
  return plan;
}

Usage usage_in(const Json& fields) {
  return {tokens_in(fields), cost_in(fields)};
}

}  // namespace

Event parse_event(std::string_view line) {
  const Json fields = json::parse_or_null(line);
  const std::string& type = text(fields, "type");
  if (type == "text") return Text{text(fields, "delta")};
  if (type == "text_discarded") return event::TextDiscarded{};
  if (type == "ready") return ready_in(fields);
  if (type == "run_start") return Started{text(fields, "sessionId"), text(fields, "autonomy")};
  if (type == "usage") return usage_in(fields);
  if (type == "compaction") return Compacted{count(fields, "compactedCount")};
  if (type == "retry")
    return event::Retrying{.wait = Duration(count(fields, "waitMs")), .reason = text(fields, "message")};
  if (type == "warning" || type == "model_switch") return event::Warning{text(fields, "message")};
  if (type == "tool_call")
    return ToolCall{text(fields, "id"), text(fields, "name"), json::dump(json::member(fields, "args"))};
  if (type == "permission_decision")
    return Decision{text(fields, "id"), json::flag(fields, "permissionGranted")};
  if (type == "outside_start") return RunsOutside{};
  if (type == "tool_result") return result_in(fields);
  if (type == "permission_request" || type == "question") return UserPrompt{std::make_shared<Json>(fields)};
  if (type == "plan") return plan_in(fields);
  if (type == "input_error") return InputError{text(fields, "message")};
  if (type == "final") return Answer{text(fields, "text")};
  if (type != "run_end" && type != "turn_end") return {};
  return Ended{type == "turn_end",     static_cast<Exit>(count(fields, "exitCode")),
               text(fields, "reason"), usage_in(json::member(fields, "usage")),
               obstacles_in(fields),   count(fields, "contextTokens")};
}

}  // namespace zero::child
