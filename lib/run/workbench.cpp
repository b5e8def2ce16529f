#include "run/workbench.hpp"

#include <algorithm>

#include "base/wildcard.hpp"
#include "credential/provider_key.hpp"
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
  const Level configured =
      parse_level(settings.get<std::string>("autonomy").value_or("")).value_or(Level::read);
  tools::Rules rules{options.level.value_or(options.unsafe ? Level::high : configured), options.allow,
                     options.deny, options.enabled_tools};
  rules.deny.insert(rules.deny.end(), options.disabled_tools.begin(), options.disabled_tools.end());
  return rules;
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

std::vector<CallFilter*> filters_in(const Attachments& attachments) {
  std::vector<CallFilter*> filters;
  for (const auto& attachment : attachments) filters.push_back(attachment.get());
  return filters;
}

std::string unscanned_warning(const std::vector<Path>& folders) {
  const size_t named = std::min(folders.size(), max_unscanned_named);
  return concat(
      "too many files to search them all for secrets; only their names and masking guard those in ",
      join(Strings(folders.begin(), folders.begin() + static_cast<ptrdiff_t>(named)), ", "),
      folders.size() > named ? concat(" and ", count_of(folders.size() - named, "more folder")) : "");
}

}  // namespace

Workbench::Workbench(const Options& options, const Setup& setup, EventSink& events)
    : warn_(setup.warn),
      workspace_(bounds_of(options, setup), setup.folders),
      temp_(setup.environment),
      context_{workspace_, temp_, setup.masker, largest_result},
      permissions_(rules_of(options, setup.settings),
                   options.unsafe ? std::nullopt : sandbox::unavailable_reason(), workspace_.folder(),
                   setup.folders.home),
      shell_(options.unsafe
                 ? unconfined_shell(sandbox::allowed_environment(setup.environment, options.passed_variables))
                 : confined_shell({level(), options.passed_variables}, context_, setup.environment, warn_)),
      attachments_(attach_all({options, setup, context_, permissions_})),
      toolbox_(checked_tools(options), permissions_, filters_in(attachments_), setup.masker, events) {
  watch_stock(setup.masker);
  if (mask::may_hold_known_secret(
          concat(options.input.prompt, " ", options.system, " ", options.verify.value_or(""))))
    workspace_.secrets().in_roots();
  const std::vector<ToolSpec> available = toolbox_.available();
  for (const auto& attachment : attachments_) attachment->learn_tools(available);
  if (permissions_.has_shell()) return;
  const std::string reason =
      "commands cannot be confined here: " + sandbox::unavailable_reason().value_or("");
  if (options.verify)
    throw Error(Exit::setup, concat("--verify cannot run, since ", reason, "; see ", tools::unsafe_flag));
  warn_(concat("the model gets no shell, since ", reason, "; see ", tools::unsafe_flag));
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

std::vector<Tool> Workbench::checked_tools(const Options& options) {
  std::vector<Tool> tools = tools::builtin_tools(context_, *shell_, permissions_);
  for (const auto& attachment : attachments_)
    std::ranges::move(attachment->tools(), std::back_inserter(tools));
  Strings names;
  for (const Tool& tool : tools) names.push_back(tool.spec.name);
  const Strings enabled = options.enabled_tools.value_or(Strings());
  require_known("--allow", options.allow, names, attachments_);
  require_known("--deny", options.deny, names, attachments_);
  require_known("--enabled-tools", enabled, names, attachments_);
  require_known("--disabled-tools", options.disabled_tools, names, attachments_);
  for (const Tool& tool : tools) {
    const std::optional<Refusal> refusal = permissions_.refusal_of(tool.spec);
    if (refusal && !refusal->flag().empty() && std::ranges::find(enabled, tool.spec.name) != enabled.end()) {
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
