#pragma once

#include <memory>
#include "hooks/dispatcher.hpp"
#include "protocol/event.hpp"
#include "setup/plan.hpp"
#include "tools/context.hpp"
#include "tools/permissions.hpp"
#include "tools/shell.hpp"

namespace zero::attach {

/// An optional part of a run, such as hooks or MCP servers. It may add tools, filter calls and receive masked
/// events. It has no loop or permission check of its own.
class Attachment : public CallFilter, public EventSink {
 public:
  virtual std::vector<Tool> tools() { return {}; }
  /// Whether a rule may name a tool that is missing only because its source, such as a server, is
  /// unavailable.
  virtual bool may_lack_tool(const std::string& /*pattern*/) const { return false; }
  /// The scripts that it runs outside the sandbox.
  virtual std::vector<Path> unconfined_scripts() const { return {}; }
  /// What `zero context` counts its briefing as, if not as a part of the system prompt.
  virtual std::string_view topic() const { return ""; }
  /// For the system prompt. A resumed session keeps the one that it began with.
  virtual std::string briefing() const { return ""; }
  /// Receives every tool that the model may call. It is called before briefing().
  virtual void learn_tools(const std::vector<ToolSpec>& /*available*/) {}
  /// Called before any tool runs. The budget is valid until RunEnded has been emitted.
  virtual void learn_budget(usage::Budget& /*budget*/) {}
  /// Called once every sink has received RunStarted, even in a resumed run with no new task. It may throw.
  virtual void begin(const Conversation& /*so_far*/) {}
  /// What it recalls of earlier runs. That joins the task as untrusted text.
  virtual std::string recollection() const { return ""; }
  /// Called next, with that text, and with the input that --untrusted-input marks. It may change it, or
  /// throw.
  virtual void review_untrusted_input(std::string& /*input*/) {}
  /// Called last, before the task is recorded or sent. It may add to the task, or throw.
  virtual void review_task(UserMessage& /*task*/) {}
  /// A reason to send the agent back to work, though its answer meets all other requirements.
  virtual std::optional<std::string> objection_to(std::string_view /*answer*/) { return std::nullopt; }
  void emit(const Event& /*event*/) override {}
};

/// The parts of a run that attachments use. All of them outlive the attachments.
struct RunContext {
  const setup::Plan& plan;
  const setup::Setup& setup;
  tools::Context& context;
  const tools::Permissions& permissions;
  tools::Shell& shell;
  std::optional<hooks::Dispatcher>& hooks;  ///< set when the run starts, if it has any
};

using Attachments = std::vector<std::unique_ptr<Attachment>>;

// Each returns null if the run has no use for it, so that a run pays only for what is configured.
std::unique_ptr<Attachment> attach_instructions(const RunContext& run);
std::unique_ptr<Attachment> attach_lsp(const RunContext& run);
std::unique_ptr<Attachment> attach_memory(const RunContext& run);
std::unique_ptr<Attachment> attach_web(const RunContext& run);
std::unique_ptr<Attachment> attach_plugins(const RunContext& run);
std::unique_ptr<Attachment> attach_skills(const RunContext& run);
std::unique_ptr<Attachment> attach_specialists(const RunContext& run);
std::unique_ptr<Attachment> attach_swarm_lead(const RunContext& run);
std::unique_ptr<Attachment> attach_swarm_member(const RunContext& run);

/// Those that this run needs, in the order in which they filter calls.
Attachments attach_all(const RunContext& run);

}  // namespace zero::attach
