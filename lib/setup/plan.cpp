#include "setup/plan.hpp"

#include <algorithm>

#include "base/wildcard.hpp"
#include "config/policy.hpp"
#include "extension/command.hpp"
#include "extension/skill.hpp"
#include "os/file.hpp"
#include "setup/grants.hpp"
#include "workspace/resolve.hpp"
#include "workspace/test_command.hpp"

namespace zero::setup {
namespace {

constexpr int64_t default_max_turns = 80;

/// Those of `some` that name no tool which `others` don't.
Strings covered_by(Strings some, const Strings& others) {
  std::erase_if(some, [&](const std::string& one) {
    const bool is_plain = one.find_first_of("*?[") == npos;
    return std::ranges::none_of(others, [&](const std::string& other) {
      return (is_plain || other.find_first_of("?[") == npos) && wildcard_match(other, one);
    });
  });
  return some;
}

void keep_only_tools(Plan& plan, Strings kept) {
  kept.emplace_back("give_up");
  if (!plan.options.session.member.empty())
    kept.insert(kept.end(), {"swarm_send", "swarm_inbox", "swarm_status"});
  if (plan.options.allows_escalation) kept.emplace_back(escalation_tool_name);
  const Strings enabled = plan.enabled_tools.value_or(Strings{"*"});
  Strings& tools = plan.enabled_tools.emplace(covered_by(kept, enabled));
  std::ranges::copy(covered_by(enabled, kept), std::back_inserter(tools));
}

void take_model(Plan& plan, const std::string& model) {
  if (plan.model || model.empty()) return;
  plan.model = model;
  plan.model_is_from_file = true;
}

void apply_command(Plan& plan, const extension::SearchContext& search) {
  const std::optional<extension::Expansion> command = extension::expand_command(plan.input.prompt, search);
  if (!command) return;
  plan.input.prompt = command->prompt;
  plan.inline_commands = command->inline_commands;
  take_model(plan, command->model);
  if (!command->tools.empty()) keep_only_tools(plan, command->tools);
  if (plan.agent.empty()) plan.agent = command->agent;
}

/// Takes away whatever could change something. What only fetches stays.
void hold_to_reading(Plan& plan) {
  grant::Grants& grants = plan.grants;
  // A specialist would get these anew, from the flags and the config.
  if (grants.are_any()) plan.denied_tools.emplace_back("Task");
  grants.allow_run.clear();
  grants.ask_run.clear();
  grants.sockets.clear();
  for (grant::Secret& secret : grants.secrets) secret.value = secret.stand_in;
  plan.level = Level::read;
  // Only the sandbox can hold a shell to reading.
  if (plan.options.unsafe) plan.denied_tools.emplace_back("bash");
}

void apply_mode(Plan& plan, const config::Warn& warn) {
  if (plan.mode == Mode::work) return;
  const GrantOptions& given = plan.options.grants;
  const bool gives_any = !plan.options.allow.empty() || !given.allow_run.empty() || !given.ask_run.empty() ||
                         !given.sockets.empty() || !given.secrets.empty() || plan.options.level > Level::read;
  if (plan.mode == Mode::plan && gives_any)
    warn("--plan only reads, so it gets no level, tool, command, socket or secret that a flag grants");
  if (plan.mode != plan.options.mode)
    warn("this session drafts a spec, so it only reads, and hands in a new one; see zero spec");
  hold_to_reading(plan);
  plan.allowed_tools.clear();
  plan.denied_tools.emplace_back("Task");
  if (plan.mode == Mode::plan) return;
  // These are about the work, which starts once the spec is approved.
  plan.verify.reset();
  plan.output_schema.reset();
  if (plan.enabled_tools) plan.enabled_tools->emplace_back("submit_spec");
  if (plan.options.spec_effort) plan.effort = plan.options.spec_effort;
  if (!plan.options.spec_model) return;
  plan.model = plan.options.spec_model;
  plan.model_is_from_file = false;
}

/// The flags for these are refused with the command line, but the config has them too.
void require_no_need_of_sandbox(const grant::Grants& grants, const config::Warn& warn) {
  if (!grants.deny_run.empty() || !grants.ask_run.empty())
    throw Error(Exit::setup,
                "the config's sandbox.denyRun or askRun needs the sandbox, which --skip-permissions-unsafe "
                "turns off");
  if (!grants.secrets.empty() || grants.limits.memory || grants.limits.processes || grants.limits.temp)
    warn("with no sandbox, commands get none of the config's secrets, and are held to none of its limits");
}

void apply_permissions(Plan& plan, const Setup& setup) {
  const Options& options = plan.options;
  const config::Settings& settings = setup.settings;
  config::require_permitted(settings, options.level, options.unsafe);
  plan.highest_level = config::highest_level(settings);
  plan.level = options.level.value_or(config::default_level(settings, options.unsafe));
  plan.grants = resolve_grants(options.grants, settings, setup.environment, setup.masker, options.impersonal);
  if (options.unsafe) require_no_need_of_sandbox(plan.grants, setup.warn);
  plan.asked_tools = settings.joined(config::Section::top, "ask");
  std::ranges::copy(options.ask, std::back_inserter(plan.asked_tools));
  plan.allowed_tools = options.allow;
  std::ranges::copy(options.impersonal ? options.ask : plan.asked_tools,
                    std::back_inserter(plan.allowed_tools));
}

/// A cap that is asked for above the policy's is lowered, since a caller such as cron passes its defaults as
/// flags.
void apply_caps(Plan& plan, const config::Settings& settings) {
  const Options& options = plan.options;
  const std::optional<double> dollars = settings.get<double>("policy.maxCost");
  plan.caps = {config::lower_limit(options.caps.tokens, settings.get<int64_t>("policy.maxTokens")),
               config::lower_limit(options.caps.cost,
                                   dollars ? std::optional(Money::from_dollars(*dollars)) : std::nullopt)};
  plan.max_turns =
      std::min(options.max_turns.value_or(settings.get<int64_t>("maxTurns").value_or(default_max_turns)),
               settings.get<int64_t>("policy.maxTurns").value_or(INT64_MAX));
  plan.timeout = config::lower_limit(options.timeout > 0ms ? std::optional(options.timeout) : std::nullopt,
                                     parse_duration(settings.get<std::string>("policy.timeout").value_or("")))
                     .value_or(0ms);
}

void apply_specialist(Plan& plan, extension::Specialist specialist, const config::Warn& warn) {
  // A child is passed its parent's level as a matter of course.
  if (plan.options.session.depth == 0 && plan.options.level > specialist.highest_level) {
    warn(concat("the specialist ", specialist.name, " stays at the level ", name_of(specialist.highest_level),
                ", whatever --auto says"));
  }
  take_model(plan, specialist.model);
  if (!plan.effort) plan.effort = specialist.effort;
  plan.agent_prompt = std::move(specialist.prompt);
  keep_only_tools(plan, specialist.tools);
  std::ranges::copy(specialist.denied_tools, std::back_inserter(plan.denied_tools));
  plan.level = std::min(plan.level, specialist.highest_level);
  if (specialist.highest_level == Level::read) hold_to_reading(plan);
}

/// The user's skills and plugins may lie in zero's own directories, which are hidden from the agent.
void open_directories(Plan& plan, const Extensions& extensions) {
  std::vector<Path>& readable = plan.bounds.readable;
  const auto open = [&](const Path& directory) {
    if (std::ranges::find(readable, directory) == readable.end()) readable.push_back(directory);
  };
  for (const extension::Plugin& plugin : extensions.plugins) {
    if (plugin.source == extension::ItemSource::user && plugin.is_usable() &&
        !(plugin.tools.empty() && plugin.skills.empty()))
      open(plugin.directory());
  }
  for (const extension::Item& skill : extensions.skills) {
    if (skill.source != extension::ItemSource::user || !skill.is_usable() || !skill.plugin.empty()) continue;
    const Path directory = skill.path.parent_path();
    open(std::filesystem::is_symlink(directory) ? directory : directory.parent_path());
  }
}

}  // namespace

extension::SearchContext search_context_of(const Setup& setup) {
  return {setup.directory, setup.environment, setup.trust, setup.warn};
}

extension::Expansion expanded_message(std::string text, const Plan& plan, const Setup& setup) {
  extension::SearchContext search = search_context_of(setup);
  search.impersonal = plan.options.impersonal;
  std::optional<extension::Expansion> command =
      plan.input.untrusted ? std::nullopt : extension::expand_command(text, search);
  if (!command) return {std::move(text)};
  const std::string_view name = cut(trim(text), ' ').first;
  if (!command->agent.empty() && command->agent != plan.agent) {
    throw Error(Exit::usage,
                concat(name, " needs the specialist ", command->agent, "; run it as: zero exec ", name));
  }
  if (!command->model.empty() && command->model != plan.model)
    setup.warn(concat(name, " names the model ", command->model, ", but this run keeps its own"));
  return std::move(*command);
}

Plan::Plan(const Options& given)
    : options(given),
      input(given.input),
      bounds(given.bounds),
      output_schema(given.output_schema),
      system(given.system),
      provider(given.provider),
      model(given.model),
      effort(given.effort),
      mode(given.mode),
      verify(given.verify),
      job(given.session.job),
      agent(given.agent),
      enabled_tools(given.enabled_tools),
      denied_tools(given.deny) {
  std::ranges::copy(given.disabled_tools, std::back_inserter(denied_tools));
}

void Plan::apply_config(const Setup& setup) {
  const config::Settings& settings = setup.settings;
  apply_permissions(*this, setup);
  apply_caps(*this, settings);
  const auto given_or = [&](const Strings& given, std::string_view key) {
    return given.empty() ? settings.get<Strings>(key).value_or(Strings()) : given;
  };
  fallbacks = given_or(options.fallbacks, "fallback");
  escalations = given_or(options.escalations, "escalateTo");
  is_flex = options.tier.value_or(settings.get<std::string>("tier").value_or("")) == "flex";
  self_corrects = options.self_correct || settings.get<bool>("selfCorrect").value_or(false);
}

void Plan::move_to(const Path& directory) {
  const Path start = workspace::existing_directory(std::exchange(bounds.directory, directory));
  for (std::optional<Path>* file : {&input.file, &output_schema}) {
    if (*file) *file = start / **file;
  }
  for (std::vector<Path>* paths : {&input.images, &bounds.writable, &bounds.readable}) {
    for (Path& path : *paths) path = start / path;
  }
}

void Plan::apply_extensions(const Setup& setup) {
  apply_config(setup);
  extension::SearchContext search = search_context_of(setup);
  search.impersonal = options.impersonal;
  extensions.plugins = extension::find_plugins(search);
  for (const extension::Plugin& plugin : extensions.plugins) {
    // A broken plugin stops the run, since its hooks may be guards.
    if (!plugin.shadowed) plugin.require_usable(setup.warn);
  }
  extensions.skills = extension::find_skills(search, extensions.plugins);
  extensions.specialists = extension::find_specialists(search);
  apply_command(*this, search);
  if (!agent.empty())
    apply_specialist(
        *this, extension::resolve_specialist(extensions.specialists, agent, extensions.plugins, setup.warn),
        setup.warn);
  apply_mode(*this, setup.warn);
  // Each of these comes with a flag of its own, which a list of tools must not undo in silence.
  if (enabled_tools && options.allows_silence) enabled_tools->emplace_back(silence_tool_name);
  if (enabled_tools && options.memory_file) enabled_tools->emplace_back("write_note");
  open_directories(*this, extensions);
  // A run that can't change files could not make tests pass, and a specialist does only a part of the job.
  if (self_corrects && !verify && level > Level::read && !is_delegate() && !input.interactive)
    verify = workspace::evident_test_command(workspace::existing_directory(bounds.directory));
}

std::string read_option_file(std::string_view option, const Path& path, size_t limit) {
  try {
    return os::read_named_input(path, limit);
  } catch (const Error& error) {
    throw Error(Exit::usage, concat(option, ": ", error.what()));
  }
}

}  // namespace zero::setup
