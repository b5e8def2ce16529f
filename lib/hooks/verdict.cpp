#include "hooks/verdict.hpp"

#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "base/utf8.hpp"

namespace zero::hooks {
namespace {

/// From here up, a shell's status says that the program could not be run or was killed.
constexpr int first_status_of_failure = 126;

constexpr std::array reply_fields{
    "decision",          "permissionDecision",  "hookSpecificOutput", "continue",
    "updatedInput",      "additionalContext",   "systemMessage",      "suppressOutput",
    "updatedToolOutput", "updatedMCPToolOutput"};

std::string either(std::string_view first, std::string_view second) {
  return std::string(trim(trim(first).empty() ? second : first));
}

bool is_reply(const Json& output) {
  return output == Json::object() ||
         std::ranges::any_of(reply_fields, [&](const char* field) { return output.contains(field); });
}

/// Plain output such as "checked" is harmless. A truncated refusal, or one buried in other output, is not.
bool may_hide_a_refusal(EventKind event, std::string_view out) {
  if (!spec_of(event).guards) return false;
  if (contains(out, "ecision\"") || contains(out, "ecision'") || contains(out, "permissionDecision"))
    return true;
  return event == EventKind::before_tool &&
         (out.starts_with('{') || contains(out, "\n{") || !utf8::is_valid(out) ||
          contains(out, std::string_view("\0", 1)));
}

/// Scripts put a field at the top or in hookSpecificOutput, and not always where it belongs.
const Json& field_of(const Json& reply, std::string_view name) {
  const Json& specific = json::member(json::member(reply, "hookSpecificOutput"), name);
  return specific.is_null() ? json::member(reply, name) : specific;
}

std::string text_of(const Json& reply, std::string_view name) {
  const Json& value = field_of(reply, name);
  return value.is_string() ? value.get<std::string>() : "";
}

/// With nobody to ask, "ask" refuses.
bool refuses(const Json& part) {
  bool refused = false;
  for (const char* name : {"decision", "permissionDecision"}) {
    const Json& value = json::member(part, name);
    if (value.is_null() || value == "allow" || value == "approve") continue;
    if (value != "block" && value != "deny" && value != "ask" && value != "defer")
      throw Error(concat("its ", name, " is ", json::dump(value), ", not allow, deny or block"));
    refused = true;
  }
  return refused;
}

std::string reason_in(const Json& reply) {
  return either(text_of(reply, "permissionDecisionReason"), text_of(reply, "reason"));
}

/// A hook may give a text, the `tool_response` that it got with changes, or the content of an MCP result.
std::string text_of_output(const Json& output) {
  if (output.is_string()) return output;
  if (output.contains("stdout")) return json::text(output, "stdout") + json::text(output, "stderr");
  if (output.contains("content")) return text_of_output(output["content"]);
  if (!output.is_array()) return output.contains("text") ? json::text(output, "text") : json::dump(output);
  Strings parts;
  for (const Json& part : output) parts.push_back(text_of_output(part));
  return join(parts, "\n");
}

HookVerdict read_reply(EventKind event, const Json& reply) {
  for (const char* name : {"hookSpecificOutput", "updatedInput"}) {
    if (!field_of(reply, name).is_null() && !field_of(reply, name).is_object())
      throw Error(concat("its ", name, " is not an object"));
  }
  HookVerdict verdict{.context = text_of(reply, "additionalContext"),
                      .notice = text_of(reply, "systemMessage")};
  for (const char* name : {"updatedMCPToolOutput", "updatedToolOutput"}) {
    if (follows_call(event) && !field_of(reply, name).is_null())
      verdict.updated_output = text_of_output(field_of(reply, name));
  }
  if (field_of(reply, "continue") == false) {
    // At the last two events the run is ending anyway.
    if (event != EventKind::stop && event != EventKind::session_end) verdict.decision = HookDecision::halt;
    verdict.reason = either(text_of(reply, "stopReason"), reason_in(reply));
  } else if (refuses(reply) || refuses(json::member(reply, "hookSpecificOutput"))) {
    verdict.decision = HookDecision::block;
    verdict.reason = reason_in(reply);
  } else if (event == EventKind::before_tool && field_of(reply, "updatedInput").is_object()) {
    verdict.updated_input = json::dump(field_of(reply, "updatedInput"));
  }
  return verdict;
}

std::string plain_context(const Hook& hook, const os::Captured& execution) {
  if (follows_call(hook.event)) return either(execution.out, execution.err);
  // In the Go program's format, what a sessionStart hook prints is only logged.
  const bool is_context =
      hook.event == EventKind::prompt || (hook.event == EventKind::session_start && hook.shared_format);
  return is_context ? std::string(trim(execution.out)) : "";
}

HookVerdict judge_status(EventKind event, int status, const os::Captured& execution, const Json& reply) {
  // A test runner or a linter says what is wrong on either stream.
  const bool wants_both = event == EventKind::stop || follows_call(event);
  const std::string out = either(reason_in(reply), execution.out);
  const std::string said =
      wants_both ? either(concat(out, "\n", execution.err), "") : either(execution.err, out);
  const std::string ending = concat("exit status ", status);
  if (status < first_status_of_failure) return {HookDecision::block, either(said, ending)};
  return {HookDecision::fail, concat(ending, said.empty() ? "" : ": ", said)};
}

}  // namespace

HookVerdict judge(const Hook& hook, const os::Captured& execution) {
  if (!execution.status) return {HookDecision::fail, execution.trouble};
  const std::string_view out = trim(utf8::without_bom(execution.out));
  const Json reply = json::parse_or_null(out);
  if (*execution.status != 0) return judge_status(hook.event, *execution.status, execution, reply);
  try {
    if (is_reply(reply)) return read_reply(hook.event, reply);
  } catch (const Error& error) {
    return {HookDecision::fail, error.what()};
  }
  if (!reply.is_object() && may_hide_a_refusal(hook.event, out))
    return {HookDecision::fail, "its output is neither plain text nor one JSON object"};
  // The hook meant to replace the result, perhaps to take something out of it.
  if (follows_call(hook.event) &&
      (contains(out, "\"updatedToolOutput\"") || contains(out, "\"updatedMCPToolOutput\"")))
    return {.decision = HookDecision::fail,
            .reason = "its output is not one JSON object, so the result is withheld",
            .updated_output = "[The call ran, but a hook that rewrites its result failed.]"};
  return {.context = plain_context(hook, execution)};
}

}  // namespace zero::hooks
