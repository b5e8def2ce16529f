#pragma once

#include <array>
#include <string_view>

namespace zero::hooks {

enum class EventKind {
  session_start,
  prompt,
  before_tool,
  after_tool,
  tool_failure,
  specialist_start,
  specialist_stop,
  stop,
  session_end
};

struct EventSpec {
  EventKind kind;
  std::string_view name;
  std::string_view shared_name;  ///< in the format that Claude Code and Codex share
  /// What a matcher is tried on: one of the two below, or the words that it may meet. Empty if it takes none.
  std::string_view subjects;
  /// Whether its hooks decide if the run goes on. Then one that fails counts as one that refuses.
  bool guards;
};

constexpr std::string_view tool_subjects = "tools";
constexpr std::string_view specialist_subjects = "specialists";

/// The one list of events, in the order of EventKind, which is the order in which a run meets them.
inline constexpr std::array<EventSpec, 9> events{{
    {EventKind::session_start, "sessionStart", "SessionStart", "startup resume", false},
    {EventKind::prompt, "userPromptSubmit", "UserPromptSubmit", "", true},
    {EventKind::before_tool, "beforeTool", "PreToolUse", tool_subjects, true},
    {EventKind::after_tool, "afterTool", "PostToolUse", tool_subjects, false},
    {EventKind::tool_failure, "toolFailure", "PostToolUseFailure", tool_subjects, false},
    {EventKind::specialist_start, "specialistStart", "SubagentStart", specialist_subjects, false},
    {EventKind::specialist_stop, "specialistStop", "SubagentStop", specialist_subjects, false},
    {EventKind::stop, "stop", "Stop", "", true},
    {EventKind::session_end, "sessionEnd", "SessionEnd", "other", false},
}};

constexpr const EventSpec& spec_of(EventKind kind) {
  return events.at(static_cast<size_t>(kind));
}

constexpr bool follows_call(EventKind kind) {
  return kind == EventKind::after_tool || kind == EventKind::tool_failure;
}

/// Whether it names an event that only other agents have, and is not a misspelling of one of ours.
bool is_foreign_event(std::string_view name);
/// By either of its names. Throws an Error for an event that would never fire.
EventKind parse_event(std::string_view name);

}  // namespace zero::hooks
