#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "base/json.hpp"
#include "base/text.hpp"
#include "protocol/message.hpp"
#include "protocol/refusal.hpp"

namespace zero {

enum class SideEffect { none, read, write, shell, network, unknown };

/// The tool by which a model asks for a stronger one. The agent acts on its result.
constexpr const char* escalation_tool_name = "escalate_model";
/// The tool by which a model ends its run with no answer. The agent acts on its result too.
constexpr const char* silence_tool_name = "nothing_to_report";

std::string_view name_of(SideEffect effect);
/// What a line of progress shows of a call. It may be empty.
std::string main_argument_of(const ToolCall& call);

/// What the rest of zero needs to know of one of its own tools. Lists have spaces between their words.
struct ToolTraits {
  std::string_view name;
  std::string_view group;    ///< by which a specialist's manifest may name it
  std::string_view aliases;  ///< its names in other agents' hooks; the first goes into `tool_name`
  /// One of its arguments, and what those hooks call it.
  std::pair<std::string_view, std::string_view> renamed_argument;
  std::string_view sample_arguments = "{}";  ///< for `zero hooks test`
  std::string_view script_argument;          ///< set if the tool hands this argument to a shell
  bool stages_changes = false;               ///< it works out its changes before it makes any
  bool needs_run = false;                    ///< it makes no sense without a run, as under `zero mcp serve`
  /// What models call it who learnt another agent's tools, in lower case and without punctuation.
  std::string_view synonyms;
  std::string_view gist;     ///< for a deferred tool: what it is for, in the few words that every request has
  bool is_unlisted = false;  ///< it is deferred, and only a search shows it
};

struct ToolSpec {
  std::string name;
  std::string description;
  std::string parameters;  ///< a JSON Schema
  SideEffect effect;
  /// Left out of requests, to keep them short. The model finds it with tool_search and runs it with
  /// tool_call.
  bool deferred = false;
  ToolTraits traits;        ///< from the table in tools/builtin.cpp; empty for a tool of a plugin or a server
  std::string shared_name;  ///< for a server's tool, mcp__SERVER__TOOL as other agents spell it
};

struct ToolOutput {
  std::string text;
  bool failed = false;
  bool truncated = false;
  Strings changed_files;
  std::vector<Image> images;
  Obstacles obstacles;
  std::optional<std::string> reason_for_giving_up;  ///< why the model gives the task up
  bool holds_instructions = false;

  /// Adds a remark of zero's own, in brackets and on a line of its own.
  void add_note(std::string_view note) {
    text += concat(text.empty() || text.ends_with('\n') ? "[" : "\n[", note, "]");
  }
};

struct Tool {
  ToolSpec spec;
  /// Gets a JSON object. An Error that it throws goes back to the model, and the run goes on.
  std::function<ToolOutput(const Json& arguments)> run;
  /// For a tool that waits, as for a process or a server: whether this call may run beside others that read.
  std::function<bool(const Json& arguments)> only_reads;
};

/// Decides what the model is offered and what may run. Hiding a tool is not enough: it can still be called.
class Gate {
 public:
  virtual ~Gate() = default;
  virtual bool offers(const ToolSpec& tool) const = 0;
  /// Throws a Refusal unless the call may run.
  virtual void admit(const ToolSpec& tool, const Json& arguments) const = 0;
  /// Whether no call of the tool can have an effect that outlasts the run, whatever its arguments.
  virtual bool holds_to_reading(const ToolSpec& /*tool*/) const { return false; }
};

/// Stands around each call that the gate admits.
class CallFilter {
 public:
  virtual ~CallFilter() = default;
  /// May throw a Refusal, or change the arguments, which then go through the gate again.
  virtual void before_call(const std::string& /*id*/, const ToolSpec& /*tool*/, Json& /*arguments*/) {}
  /// Whether that could turn a command that only reads into one that does more.
  virtual bool may_rewrite_commands() const { return false; }
  /// For each call that ran, also one that failed. The output is masked before and after.
  virtual void after_call(const std::string& /*id*/, const ToolSpec& /*tool*/, const Json& /*arguments*/,
                          ToolOutput& /*output*/) {}
};

}  // namespace zero
