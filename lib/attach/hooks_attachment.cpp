#include "attach/hooks_attachment.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

#include "base/overloaded.hpp"
#include "config/hook_scripts.hpp"
#include "hooks/dispatcher.hpp"
#include "hooks/health.hpp"
#include "os/signals.hpp"
#include "tools/spool.hpp"

namespace zero::attach {
namespace {

using hooks::HookDecision;

constexpr int max_send_backs = 5;

/// Turns what hooks decide into what the run does.
class HooksAttachment : public Attachment {
 public:
  HooksAttachment(hooks::Hooks hooks, const RunContext& run)
      : hooks_(std::move(hooks)),
        labels_(run.plan.options.session),
        setup_(run.setup),
        workspace_(run.context.workspace),
        tools_context_(run.context),
        is_delegate_(run.plan.is_delegate()),
        dispatcher_(run.hooks) {}

  void emit(const Event& event) override {
    std::visit(Overloaded{[&](const event::RunStarted& started) { start(started); },
                          [&](const event::Answered& answered) { answer_ = answered.text; },
                          [&](const event::RunEnded& ended) { end(ended); }, [](const auto&) {}},
               event);
  }

  std::vector<Path> unconfined_scripts() const override {
    std::vector<Path> scripts;
    for (const hooks::Hook& hook : hooks_) {
      std::ranges::move(
          config::scripts_run_by(hook.arguments, workspace_.directory(), setup_.directories.home),
          std::back_inserter(scripts));
    }
    return scripts;
  }

  void learn_tools(const std::vector<ToolSpec>& available) override {
    for (const ToolSpec& tool : available) tools_.push_back(tool.name);
  }

  void begin(const Conversation& so_far) override {
    for (const ToolSpec& tool : so_far.tools()) tools_.push_back(tool.name);
    for (const hooks::Problem& problem : hooks::idle_matchers(hooks_, tools_)) setup_.warn(problem.message());
    const hooks::HookOutcome outcome = dispatcher_->session_start(!so_far.messages().empty());
    halt_if_asked(outcome);
    context_ = outcome.context;
  }

  void review_task(UserMessage& task) override {
    send_backs_ = 0;
    const hooks::HookOutcome outcome = dispatcher_->prompt(task.text);
    if (outcome.decision != HookDecision::allow)
      throw Error(outcome.decision == HookDecision::fail ? Exit::setup : Exit::blocked,
                  "the prompt was blocked: " + outcome.reason);
    task.text += std::exchange(context_, "") + outcome.context;
  }

  bool may_rewrite_commands() const override { return true; }

  void before_call(const std::string& id, const ToolSpec& tool, Json& arguments) override {
    if (!tool.shared_name.empty()) dispatcher_->learn_name(tool);
    const Json asked = tool.effect == SideEffect::shell ? arguments : Json();
    const hooks::HookOutcome outcome = dispatcher_->before_tool(id, tool.name, arguments);
    if (!asked.is_null() && asked != arguments) cover_writes_of(hooks::EventKind::before_tool);
    halt_if_asked(outcome);
    if (outcome.decision == HookDecision::fail) throw Refusal(Refusal::Cause::broken_hook, outcome.reason);
    if (outcome.decision == HookDecision::block) throw Refusal(Refusal::Cause::user_rule, outcome.reason);
    context_ += outcome.context;
  }

  void after_call(const std::string& id, const ToolSpec& tool, const Json& arguments,
                  ToolOutput& output) override {
    if (!output.changed_files.empty()) cover_writes_of(hooks::EventKind::after_tool);
    const hooks::HookOutcome outcome = dispatcher_->after_tool(id, tool.name, arguments, output);
    halt_if_asked(outcome);
    if (outcome.updated_output) {
      output.text = tools::output_within_bounds(tools_context_, *outcome.updated_output).text;
      output.images.clear();
    }
    output.text += std::exchange(context_, "") + outcome.context;
  }

  std::optional<std::string> objection_to(std::string_view answer) override {
    // Stop hooks are skipped for a specialist: the job is not over yet, and it may lack the tools to satisfy
    // them.
    if (is_delegate_) return std::nullopt;
    cover_writes_of(hooks::EventKind::stop);
    const hooks::HookOutcome outcome = dispatcher_->stop(answer, send_backs_ > 0);
    if (outcome.decision == HookDecision::allow) return std::nullopt;
    // More work by the agent would not mend a broken hook.
    if (outcome.decision == HookDecision::fail)
      throw Error(Exit::incomplete, "the answer is unchecked: " + outcome.reason);
    if (++send_backs_ > max_send_backs)
      throw Error(Exit::incomplete,
                  concat("the agent was sent back ", max_send_backs, " times, and still ", outcome.reason));
    return outcome.reason + outcome.context;
  }

 private:
  /// What such a hook writes, as a formatter or by rewriting a command, is undone when the run is rewound.
  void cover_writes_of(hooks::EventKind event) const {
    if (tools_context_.before_hook && std::ranges::find(hooks_, event, &hooks::Hook::event) != hooks_.end())
      tools_context_.before_hook();
  }

  void start(const event::RunStarted& started) {
    dispatcher_.emplace(hooks_, hook_host(setup_, workspace_.directory()),
                        hooks::Session{started.session_id, started.provider, started.model, started.level,
                                       started.sandboxed, labels_.title, labels_.tag, labels_.depth});
  }

  void end(const event::RunEnded& ended) {
    if (!dispatcher_) return;
    const os::TimeLimitPause pause;
    dispatcher_->session_end(ended, answer_);
  }

  /// Throws a Stop, since the loop would pass an Error to the model and go on.
  static void halt_if_asked(const hooks::HookOutcome& outcome) {
    if (outcome.decision == HookDecision::halt) throw Stop(Exit::incomplete, outcome.reason);
  }

  hooks::Hooks hooks_;
  const setup::SessionOptions& labels_;
  const setup::Setup& setup_;
  workspace::Workspace& workspace_;
  tools::Context& tools_context_;
  bool is_delegate_;
  std::optional<hooks::Dispatcher>& dispatcher_;
  Strings tools_;
  std::string context_;  ///< waits for the next task or result, to reach the model with it
  std::string answer_;
  int send_backs_ = 0;
};

/// Hooks run unconfined, so an agent that could rewrite their scripts would be out of its sandbox.
void guard_scripts(const hooks::Hook& hook, const setup::Setup& setup, workspace::Workspace& workspace) {
  const Path& directory = workspace.directory();
  for (const Path& script : config::scripts_run_by(hook.arguments, directory, setup.directories.home)) {
    workspace.guard(script);
    // The user trusted the checkout's scripts, but a worktree has its own copies of them.
    const bool is_copy =
        directory != setup.directory && hook.scope == hooks::Scope::project && is_within(script, directory);
    if (is_copy && hook.enabled &&
        !config::is_same_script(script.lexically_relative(directory), directory, setup.directory)) {
      throw Error(
          Exit::setup,
          concat("the hook '", hook.id, "': ", script,
                 " is not the script that you trusted; commit that, or name it by its absolute path"));
    }
  }
}

}  // namespace

hooks::HookContext hook_host(const setup::Setup& setup, const Path& workspace) {
  return {workspace, setup.directories.data, setup.environment_for_user_commands(), setup.masker, setup.warn};
}

std::unique_ptr<Attachment> attach_hooks(const RunContext& run) {
  const setup::Setup& setup = run.setup;
  const extension::Plugins plugins = run.plan.serves_mcp
                                         ? extension::find_plugins(setup::search_context_of(setup))
                                         : run.plan.extensions.plugins;
  hooks::Loaded loaded = hooks::load(setup.directory, setup.environment, setup.trust, plugins);
  loaded.require_sound();
  for (const hooks::Problem& problem : loaded.problems) setup.warn(problem.message());
  for (const hooks::Hook& hook : loaded.hooks) {
    if (hook.trusted) guard_scripts(hook, setup, run.context.workspace);
  }
  std::erase_if(loaded.hooks, [](const hooks::Hook& hook) { return !hook.is_active(); });
  if (loaded.hooks.empty()) return nullptr;
  return std::make_unique<HooksAttachment>(std::move(loaded.hooks), run);
}

}  // namespace zero::attach
