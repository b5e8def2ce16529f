#pragma once

#include <memory>
#include "hooks/dispatcher.hpp"
#include "protocol/event.hpp"
#include "setup/plan.hpp"
#include "tools/context.hpp"
#include "tools/permissions.hpp"
#include "tools/shell.hpp"

namespace zero::attach {

/// Something that a run is fitted with beyond the core, such as hooks or MCP servers. It may bring tools,
/// stand around calls and hear events, which are masked. It has no loop or permission check of its own.
class Attachment : public CallFilter, public EventSink {
 public:
  virtual std::vector<Tool> tools() { return {}; }
  /// Whether a rule may be about a tool that this would have brought, had its source been at hand.
  virtual bool may_lack_tool(const std::string& /*pattern*/) const { return false; }
  /// The scripts that it runs outside the sandbox.
  virtual std::vector<Path> unconfined_scripts() const { return {}; }
  /// For the end of the system prompt. A resumed session keeps the one that it began with.
  virtual std::string briefing() const { return ""; }
  /// What the model may call, from every source. This comes before the briefing is asked for.
  virtual void learn_tools(const std::vector<ToolSpec>& /*available*/) {}
  /// Before any tool runs. The budget lasts until RunEnded has been heard.
  virtual void learn_budget(usage::Budget& /*budget*/) {}
  /// Once every sink has heard RunStarted, also in a resumed run that has no new task. It may throw.
  virtual void begin(const Conversation& /*so_far*/) {}
  /// After that, for the part of a task that --untrusted-input is about. It may change the text, or throw.
  virtual void review_untrusted_input(std::string& /*input*/) {}
  /// After that, and before the task is recorded or sent. It may add to the task, or throw.
  virtual void review_task(UserMessage& /*task*/) {}
  /// A reason to send the agent back to work, though its answer meets all other demands.
  virtual std::optional<std::string> objection_to(std::string_view /*answer*/) { return std::nullopt; }
  void emit(const Event& /*event*/) override {}
};

/// What an attachment is made for. All of it outlives the attachment.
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
std::unique_ptr<Attachment> attach_web(const RunContext& site);
std::unique_ptr<Attachment> attach_plugins(const RunContext& site);
std::unique_ptr<Attachment> attach_skills(const RunContext& site);
std::unique_ptr<Attachment> attach_specialists(const RunContext& site);

/// Those that this run needs, in the order in which they filter calls.
Attachments attach_all(const RunContext& site);

}  // namespace zero::attach
