#include "run/workbench.hpp"

#include <unistd.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/wildcard.hpp"
#include "run/shells.hpp"
#include "setup/grants.hpp"
#include "setup/known_secrets.hpp"
#include "tools/builtin.hpp"

namespace zero::run {
namespace {

constexpr size_t largest_result = 64 * KiB;
constexpr Duration inline_command_timeout = 2min;

bool may_write(const setup::Plan& plan) {
  return plan.highest_level > Level::read &&
         (plan.level > Level::read || !plan.allowed_tools.empty() || plan.input.interactive);
}

tools::PermissionRules rules_of(const setup::Plan& plan, const config::Settings& settings) {
  tools::PermissionRules rules{plan.level,
                               plan.allowed_tools,
                               plan.denied_tools,
                               plan.enabled_tools,
                               plan.highest_level,
                               settings.get<Strings>("policy.allowTools").value_or(Strings()),
                               plan.grants.allow_run,
                               !plan.grants.hosts.empty() || !plan.grants.sockets.empty()};
  std::ranges::copy(plan.grants.ask_run, std::back_inserter(rules.granted));
  return rules;
}

std::optional<Refusal> why_no_shell(const setup::Options& options) {
  if (!tools::find_interpreter()) return Refusal("this host has no /bin/sh");
  if (const auto reason = options.unsafe ? std::nullopt : sandbox::unavailable_reason())
    return Refusal("commands cannot be confined here: " + *reason, std::string(tools::unsafe_flag));
  return std::nullopt;
}

bool is_known(const std::string& pattern, const Strings& tools, const attach::Attachments& attachments) {
  return std::ranges::any_of(attachments, [&](const auto& one) { return one->may_lack_tool(pattern); }) ||
         std::ranges::any_of(tools, [&](const std::string& tool) { return wildcard_match(pattern, tool); });
}

/// A config serves many runs, not all of which have each tool. But a misspelt name would let a call pass
/// unasked.
void check_configured_asks(const setup::Setup& setup, const Strings& tools,
                           const attach::Attachments& attachments) {
  for (const std::string& pattern : setup.settings.joined(config::Section::top, "ask")) {
    if (is_known(pattern, tools, attachments) || pattern.starts_with("mcp_")) continue;
    const std::string hint = spelling_hint(pattern, tools);
    const std::string complaint =
        concat("the config's ask names '", pattern, "', which is no tool of this run");
    if (!hint.empty()) throw Error(Exit::setup, complaint + hint);
    setup.warn(complaint + "; see zero exec --list-tools");
  }
}

void require_known(std::string_view option, const Strings& patterns, const Strings& tools,
                   const attach::Attachments& attachments) {
  for (const std::string& pattern : patterns) {
    if (is_known(pattern, tools, attachments)) continue;
    const std::string hint = spelling_hint(pattern, tools);
    throw Error(Exit::usage, concat(option, ": there is no tool '", pattern, "'",
                                    hint.empty() ? "; the tools are " + join(tools, ", ") : hint));
  }
}

std::vector<CallFilter*> filters_in(std::vector<CallFilter*> filters, const attach::Attachments& attachments,
                                    interactive::Approvals* approvals, Asker& asker) {
  for (const auto& attachment : attachments) filters.push_back(attachment.get());
  if (approvals) filters.push_back(approvals);
  filters.push_back(&asker);
  return filters;
}

std::vector<Path> scripts_of(const attach::Attachments& attachments) {
  std::vector<Path> scripts;
  for (const auto& one : attachments)
    std::ranges::move(one->unconfined_scripts(), std::back_inserter(scripts));
  return scripts;
}

}  // namespace

Workbench::Workbench(const setup::Plan& plan, const setup::Setup& setup, EventSink& events,
                     interactive::Channel* user)
    : warn_(setup.warn),
      workspace_(setup::bounds_of(plan, setup), setup.directories, &setup.masker),
      temp_(setup.environment),
      context_{workspace_, temp_, setup.masker, largest_result},
      permissions_(rules_of(plan, setup.settings), why_no_shell(plan.options), workspace_.directory(),
                   setup.directories.home),
      variables_(setup::variables_for_commands(plan.options.passed_variables, setup.settings,
                                               setup.environment, setup.masker, plan.grants)),
      gatekeeper_(setup::in_workspace(plan.grants, workspace_, may_write(plan), setup.settings, warn_),
                  setup.environment, setup.environment_for_user_commands(), workspace_.directory(),
                  setup.masker),
      shell_(plan.options.unsafe ? unconfined_shell(variables_.passed, context_)
                                 : confined_shell({level(), variables_,
                                                   [this] { return scripts_of(attachments_); }, &gatekeeper_},
                                                  context_, setup.environment, warn_)),
      run_{plan, setup, context_, permissions_, *shell_, hooks_},
      attachments_(attach::attach_all(run_)),
      approvals_(user ? std::make_unique<interactive::Approvals>(run_, processes_, *user) : nullptr),
      asker_(plan, setup, context_, approvals_.get()),
      toolbox_(checked_tools(plan), user ? static_cast<const Gate&>(*approvals_) : permissions_,
               filters_in({this, &path_repair_}, attachments_, approvals_.get(), asker_), setup.masker,
               events) {
  if (plan.options.shared.secrets) workspace_.secrets().assume_taught();
  gatekeeper_.ask = std::bind_front(&Asker::ask_about, &asker_);
  gatekeeper_.on_outside_run = [&events](const Strings& command, bool has_ended, std::optional<int> status) {
    events.emit(event::RanOutside{command, has_ended, status});
  };
  for (const Path& pattern : plan.options.bounds.protected_paths) {
    if (std::ranges::none_of(
            workspace::PathSet({pattern}, workspace_.directory(), workspace_.secrets().home()).outermost(),
            [](const Path& path) { return access(path.c_str(), F_OK) == 0; }))
      warn_(concat("--protect ", pattern, " matches nothing yet"));
  }
  const std::vector<ToolSpec> available = toolbox_.available();
  for (const auto& attachment : attachments_) attachment->learn_tools(available);
  has_shell_ =
      std::ranges::any_of(available, [](const ToolSpec& tool) { return tools::reaches_shell(tool.name); });
  if (has_shell_ && !plan.serves_mcp)
    workspace_.share_view(std::bind_front(&tools::Shell::redirect, shell_.get()), plan.grants.sees_host);
  const std::optional<Refusal>& no_shell = permissions_.no_shell();
  if (!no_shell) return;
  const std::string reason =
      concat(no_shell->what(), no_shell->flag().empty() ? "" : "; see " + no_shell->flag());
  if (plan.verify) throw Error(Exit::setup, "--verify cannot run, since " + reason);
  warn_("the model gets no shell, since " + reason);
}

void Workbench::before_call(const std::string& /*id*/, const ToolSpec& /*tool*/, Json& /*arguments*/) {
  workspace_.secrets().expire();
}

void Workbench::after_call(const std::string& /*id*/, const ToolSpec& /*tool*/, const Json& /*arguments*/,
                           ToolOutput& output) {
  for (const std::string& name : output.changed_files)
    workspace_.secrets().adopt(workspace_.directory() / name);
}

std::vector<Tool> Workbench::checked_tools(const setup::Plan& plan) {
  const setup::Options& options = plan.options;
  std::vector<Tool> tools = tools::builtin_tools(context_, *shell_, permissions_);
  std::ranges::move(processes_.tools(), std::back_inserter(tools));
  for (const auto& attachment : attachments_)
    std::ranges::move(attachment->tools(), std::back_inserter(tools));
  if (options.allows_escalation) tools.push_back(tools::escalate_model_tool());
  if (options.allows_silence) tools.push_back(tools::nothing_to_report_tool());
  if (plan.mode == setup::Mode::spec) tools.push_back(asker_.submit_spec_tool());
  if (approvals_) approvals_->adapt(tools);
  tools::complete_tools(tools);
  Strings names;
  for (const Tool& tool : tools) names.push_back(tool.spec.name);
  const Strings enabled = options.enabled_tools.value_or(Strings());
  require_known("--allow", options.allow, names, attachments_);
  require_known("--ask", options.ask, names, attachments_);
  if (options.session.depth == 0) check_configured_asks(run_.setup, names, attachments_);
  require_known("--deny", options.deny, names, attachments_);
  require_known("--enabled-tools", enabled, names, attachments_);
  require_known("--disabled-tools", options.disabled_tools, names, attachments_);
  for (const Tool& tool : tools) {
    const std::optional<Refusal> refusal = permissions_.refusal_of(tool.spec);
    if (!approvals_ && refusal && !refusal->flag().empty() &&
        std::ranges::find(enabled, tool.spec.name) != enabled.end()) {
      warn_(concat("--enabled-tools names ", tool.spec.name, ", which also needs ", refusal->flag()));
    }
  }
  return tools;
}

void Workbench::fit_results_to(const config::ModelInfo& model) {
  window_ = model.context_window;
  context_.sees_images = model.vision;
  // A token is about four bytes, so this is a quarter of the window.
  context_.max_output = std::clamp<size_t>(model.context_window, 2 * KiB, largest_result);
}

tools::CommandResult Workbench::verify(const std::string& command, Duration timeout) {
  return tools::run_script(context_, *shell_, command, workspace_.directory(), timeout);
}

std::string Workbench::output_of(const std::string& script) {
  const ToolSpec bash{.name = "bash", .effect = SideEffect::shell};
  Json arguments{{"command", script}};
  try {
    if (asker_.is_asked_about(bash)) throw Refusal("each call of bash needs a person's approval");
    permissions_.admit(bash, arguments);
    for (const auto& attachment : attachments_) attachment->before_call("inline", bash, arguments);
    permissions_.admit(bash, arguments);  // a hook may have rewritten it
  } catch (const Refusal& refusal) {
    warn_(concat("a command in the prompt was not run: ", refusal.what()));
    return concat("[not run: ", refusal.what(), "]");
  }
  return std::string(trim(verify(json::text(arguments, "command"), inline_command_timeout).output.text));
}

}  // namespace zero::run
