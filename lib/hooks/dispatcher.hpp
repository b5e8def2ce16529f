#pragma once

#include <string>

#include "hooks/runner.hpp"
#include "protocol/event.hpp"
#include "protocol/tool.hpp"

namespace zero::hooks {

/// What every payload tells of the run.
struct Session {
  std::string id;  ///< empty if the run is not recorded
  std::string provider;
  std::string model;
  Level level = Level::read;
  bool sandboxed = true;
  std::string title;
  std::string tag;
  int64_t depth = 0;
};

/// A specialist that the run has asked for.
struct Delegate {
  std::string name;
  std::string task_id;
  std::string description;
  std::string call_id;
  bool in_background = false;
};

/// The combined result of the hooks of one event.
struct HookOutcome {
  HookDecision decision = HookDecision::allow;
  std::string reason;   ///< a sentence that names the hook
  std::string context;  ///< for the model; each piece starts with a blank line
  size_t runs = 0;
  std::optional<std::string> updated_output;  ///< takes the place of a tool's result
};

/// Makes each event's payload, in the fields of both formats, and runs the hooks that match, in order.
/// At a guarding event the first that doesn't allow decides. At the others it is only reported.
class Dispatcher {
 public:
  Dispatcher(Hooks hooks, HookContext host, Session session);

  /// Call it for each tool of an MCP server, whose own name doesn't tell where the server's ends.
  void learn_name(const ToolSpec& tool) { shared_names_[tool.name] = tool.shared_name; }

  HookOutcome session_start(bool resumed);
  HookOutcome prompt(std::string_view text);
  /// Hooks may rewrite the arguments. Each hook has then seen them as they end up.
  HookOutcome before_tool(const std::string& id, const std::string& tool, Json& arguments);
  HookOutcome after_tool(const std::string& id, const std::string& tool, const Json& arguments,
                         const ToolOutput& output);
  HookOutcome specialist_start(const Delegate& delegate, std::string_view prompt);
  HookOutcome specialist_stop(const Delegate& delegate, Exit exit, std::string_view reason,
                              std::string_view answer);
  /// `again` if the agent has been sent back before.
  HookOutcome stop(std::string_view answer, bool again);
  HookOutcome session_end(const event::RunEnded& end, std::string_view answer);

 private:
  struct Call;

  HookOutcome fire(EventKind event, const Json& fields, const std::string& subject = "");
  std::vector<const Hook*> hooks_of(EventKind event) const;
  /// Returns the arguments as the hook would have them.
  Json show_call(const Hook& hook, const Call& call, const Json& fields, HookOutcome& outcome);
  Json rewritten(const Call& call, const Json& shown, const Json& wanted) const;
  Json payload(EventKind event, Json fields) const;
  void take(const Hook& hook, const HookVerdict& verdict, HookOutcome& outcome) const;

  Hooks hooks_;
  Runner runner_;
  Session session_;
  std::map<std::string, std::string> shared_names_;
};

}  // namespace zero::hooks
