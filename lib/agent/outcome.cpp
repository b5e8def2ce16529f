#include "agent/outcome.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "agent/deferred.hpp"

namespace zero::agent {
namespace {

constexpr size_t max_obstacles_size = 2 * KiB;

/// Changing the list of tools would invalidate the provider's cache. So the two tools are reached through
/// tool_call if the run has it, and otherwise replace all the other tools.
Conversation with_question(const Conversation& conversation, const Obstacles& obstacles) {
  constexpr const char* parameters =
      R"({"properties": {"reason": {"type": "string"}}, "required": ["reason"]})";
  const bool can_defer = std::ranges::count(conversation.tools(), call_tool_name, &ToolSpec::name) > 0;
  std::vector<ToolSpec> tools{{"task_done", "The whole task was done.", parameters},
                              {"give_up", "Some of the task was not done.", parameters}};
  if (can_defer) tools = conversation.tools();
  Conversation request(conversation.system(), std::move(tools), conversation.messages(),
                       conversation.steady_system().size());
  std::string list;
  for (const Obstacle& obstacle : obstacles) list += concat("\n- ", obstacle.reason);
  request.append(UserMessage{concat(
      aside_mark, "Your answer has been given, but some of what you tried did not go through:",
      abridged(list, max_obstacles_size),
      "\nScripts act on the exit status, so say by one tool call whether the whole task was done all the "
      "same: task_done if it was, and give_up if not. No other tool will run.",
      can_defer
          ? R"( Call tool_call with {"name": "task_done", "arguments": {"reason": "..."}}, or the same )"
            "with give_up."
          : "")});
  return request;
}

}  // namespace

std::optional<Statement> ask_whether_done(ContextWindow& window, const Conversation& conversation,
                                          const Obstacles& obstacles) {
  std::vector<ToolCall> calls = window.ask_aside(with_question(conversation, obstacles)).message.calls;
  std::ranges::transform(calls, calls.begin(), unwrapped);
  // A model that calls both has not said that the task was done.
  for (const std::string_view name : {"give_up", "task_done"}) {
    const auto call = std::ranges::find(calls, name, &ToolCall::name);
    if (call != calls.end())
      return Statement{name == "task_done", json::text(json::parse_or_null(call->arguments), "reason")};
  }
  return std::nullopt;
}

Outcome blame_obstacles(Outcome outcome, Obstacles obstacles) {
  std::erase_if(obstacles, std::mem_fn(&Obstacle::is_users_will));
  if (obstacles.empty()) return outcome;
  const auto broken = std::ranges::find(obstacles, Obstacle::Cause::broken_hook, &Obstacle::cause);
  const Strings all_flags = flags_needed(obstacles);
  Strings flags = all_flags;
  // "--auto low" adds nothing beside "--auto low --add-dir /srv".
  std::erase_if(flags, [&](const std::string& flag) {
    return std::ranges::any_of(all_flags,
                               [&](const std::string& other) { return other.starts_with(flag + " --"); });
  });
  Strings reasons;
  if (!outcome.reason.empty())
    reasons.push_back(outcome.reason.substr(0, outcome.reason.find_last_not_of('.') + 1));
  if (broken != obstacles.end()) reasons.push_back("a call was refused because " + broken->reason);
  if (!flags.empty())
    reasons.push_back("the task needed a permission that the run lacked: " + join(flags, ", "));
  if (broken == obstacles.end() && flags.empty())
    reasons.push_back("the task was blocked: " + obstacles.front().reason);
  return {broken != obstacles.end() ? Exit::setup : Exit::blocked, join(reasons, "; "), obstacles};
}

}  // namespace zero::agent
