#include "run/workbench.hpp"

#include <algorithm>

#include "base/wildcard.hpp"
#include "credential/inventory.hpp"
#include "mask/values.hpp"
#include "run/known_secrets.hpp"
#include "run/shells.hpp"
#include "sandbox/environment.hpp"

namespace zero::run {
namespace {

constexpr size_t largest_result = 64 * KiB;
constexpr size_t max_unscanned_named = 3;

workspace::Bounds bounds_of(const Options& options, const Setup& setup) {
  const config::Settings& settings = setup.settings;
  workspace::Bounds bounds = options.bounds;
  bounds.credentials = credential::secret_paths(settings, setup.environment);
  if (options.impersonal) return bounds;
  const auto roots =
      settings.get<Strings>(config::Section::sandbox, "", "additionalWriteRoots").value_or(Strings());
  bounds.writable.insert(bounds.writable.end(), roots.begin(), roots.end());
  return bounds;
}

tools::Rules rules_of(const Options& options, const config::Settings& settings) {
  tools::Rules rules{options.level.value_or(options.unsafe ? Level::high : settings.level("autonomy")),
                     options.allow, options.deny, options.only_tools()};
  rules.deny.insert(rules.deny.end(), options.disabled_tools.begin(), options.disabled_tools.end());
  return rules;
}

std::optional<Refusal> why_no_shell(const Options& options) {
  if (!tools::find_interpreter()) return Refusal("this host has no /bin/sh");
  if (const auto reason = options.unsafe ? std::nullopt : sandbox::unavailable_reason())
    return Refusal("commands cannot be confined here: " + *reason, std::string(tools::unsafe_flag));
  return std::nullopt;
}

void require_known(std::string_view option, const Strings& patterns, const Strings& tools,
                   const Attachments& attachments) {
  for (const std::string& pattern : patterns) {
    if (std::ranges::any_of(attachments, [&](const auto& one) { return one->may_lack_tool(pattern); }))
      continue;
    if (std::ranges::any_of(tools, [&](const std::string& tool) { return wildcard_match(pattern, tool); }))
      continue;
    const std::string hint = spelling_hint(pattern, tools);
    throw Error(Exit::usage, concat(option, ": there is no tool '", pattern, "'",
                                    hint.empty() ? "; the tools are " + join(tools, ", ") : hint));
  }
}

std::vector<CallFilter*> filters_in(const Attachments& attachments, Approvals* approvals) {
  std::vector<CallFilter*> filters;
  for (const auto& attachment : attachments) filters.push_back(attachment.get());
  if (approvals) filters.push_back(approvals);
  return filters;
}

std::vector<Path> scripts_of(const Attachments& attachments) {
  std::vector<Path> scripts;
  for (const auto& one : attachments)
    std::ranges::move(one->unconfined_scripts(), std::back_inserter(scripts));
  return scripts;
}

std::string unscanned_warning(const std::vector<Path>& folders) {
  const size_t named = std::min(folders.size(), max_unscanned_named);
  return concat(
      "too many files to search them all for secrets; only their names and masking guard those in ",
      join(Strings(folders.begin(), folders.begin() + static_cast<ptrdiff_t>(named)), ", "),
      folders.size() > named ? concat(" and ", count_of(folders.size() - named, "more folder")) : "");
}

}  // namespace

Workbench::Workbench(const Options& options, const Setup& setup, EventSink& events, Channel* user)
    : warn_(setup.warn),
      workspace_(bounds_of(options, setup), setup.folders),
      temp_(setup.environment),
      context_{workspace_, temp_, setup.masker, largest_result},
      permissions_(rules_of(options, setup.settings), why_no_shell(options), workspace_.folder(),
                   setup.folders.home),
      shell_(options.unsafe
                 ? unconfined_shell(sandbox::allowed_environment(setup.environment, options.passed_variables))
                 : confined_shell(policy_of(options), context_, setup.environment, warn_)),
      attachments_(attach_all({options, setup, context_, permissions_, *shell_})),
      approvals_(user ? std::make_unique<Approvals>(Site{options, setup, context_, permissions_, *shell_},
                                                    policy_of(options), processes_, *user)
                      : nullptr),
      toolbox_(checked_tools(options), user ? static_cast<const Gate&>(*approvals_) : permissions_,
               filters_in(attachments_, approvals_.get()), setup.masker, events) {
  watch_stock(setup.masker);
  if (mask::may_hold_known_secret(
          concat(options.input.prompt, " ", options.system, " ", options.verify.value_or(""))))
    workspace_.secrets().in_roots();
  const std::vector<ToolSpec> available = toolbox_.available();
  for (const auto& attachment : attachments_) attachment->learn_tools(available);
  const std::optional<Refusal>& no_shell = permissions_.no_shell();
  if (!no_shell) return;
  const std::string reason =
      concat(no_shell->what(), no_shell->flag().empty() ? "" : "; see " + no_shell->flag());
  if (options.verify) throw Error(Exit::setup, "--verify cannot run, since " + reason);
  warn_("the model gets no shell, since " + reason);
}

sandbox::Policy Workbench::policy_of(const Options& options) const {
  return {level(), options.passed_variables, [this] { return scripts_of(attachments_); }};
}

void Workbench::watch_stock(mask::Masker& masker) {
  workspace_.secrets().on_stock = [this, &masker](const workspace::Stock& stock, bool of_roots) {
    of_roots ? learn_secret_files(masker, stock) : learn_hard_linked_files(masker, stock);
    if (!stock.unscanned.empty()) warn_(unscanned_warning(stock.unscanned));
  };
  // The walk waits until something is read. The likeliest secret to be pasted into a prompt needs no walk.
  learn_secret_files(masker, workspace::take_stock({.secrets = {workspace_.folder() / ".env"},
                                                    .skipped = workspace_.secrets().allowed()}));
}

void Workbench::retake_stock(const Options& options, const Setup& setup) {
  workspace::Secrets& secrets = workspace_.secrets();
  const workspace::Stock before = secrets.in_roots();
  secrets = workspace::Workspace(bounds_of(options, setup), setup.folders).secrets();
  watch_stock(setup.masker);
  const auto is_new = [&](const auto& file) {
    const auto known = before.ids.find(file.first);
    const Path& path = file.second.path;
    return (known == before.ids.end() || known->second.path != path) &&
           std::ranges::none_of(secrets.own_folders(), [&](const Path& own) { return is_within(path, own); });
  };
  if (std::ranges::any_of(secrets.in_roots().ids, is_new)) approvals_->shun_usual_sandbox();
}

std::vector<Tool> Workbench::checked_tools(const Options& options) {
  std::vector<Tool> tools = tools::builtin_tools(context_, *shell_, permissions_);
  std::ranges::move(processes_.tools(), std::back_inserter(tools));
  for (const auto& attachment : attachments_)
    std::ranges::move(attachment->tools(), std::back_inserter(tools));
  if (approvals_) approvals_->adapt(tools);
  Strings names;
  for (const Tool& tool : tools) names.push_back(tool.spec.name);
  const Strings enabled = options.enabled_tools.value_or(Strings());
  require_known("--allow", options.allow, names, attachments_);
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

void Workbench::fit_results_to(int64_t context_window) {
  // A token is about four bytes, so this is a quarter of the window.
  context_.max_output = std::clamp<size_t>(context_window, 2 * KiB, largest_result);
}

ToolOutput Workbench::verify(const std::string& command) {
  return tools::run_script(context_, *shell_, command, workspace_.folder(), 0ms);
}

}  // namespace zero::run
