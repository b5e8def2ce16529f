#include "run/extensions.hpp"

#include <algorithm>

#include "base/wildcard.hpp"
#include "extension/command.hpp"
#include "extension/skill.hpp"

namespace zero::run {
namespace {

void apply_command(Options& options, const extension::Scene& scene) {
  const std::optional<extension::Expansion> command = extension::expand_command(options.input.prompt, scene);
  if (!command) return;
  options.input.prompt = command->prompt;
  if (!options.model && !command->model.empty()) options.model = command->model;
  if (options.agent.name.empty()) options.agent.name = command->agent;
}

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

void apply_specialist(Options& options, extension::Specialist specialist) {
  if (!options.model && !specialist.model.empty()) options.model = specialist.model;
  if (!options.effort) options.effort = specialist.effort;
  options.agent.prompt = std::move(specialist.prompt);
  specialist.tools.emplace_back("give_up");
  const Strings enabled = options.enabled_tools.value_or(Strings{"*"});
  Strings& tools = options.agent.tools.emplace(covered_by(specialist.tools, enabled));
  std::ranges::copy(covered_by(enabled, specialist.tools), std::back_inserter(tools));
}

/// The user's skills and plugins may lie in zero's own folders, which are hidden from the agent.
void open_folders(Options& options, const Extensions& extensions) {
  std::vector<Path>& readable = options.bounds.readable;
  const auto open = [&](const Path& folder) {
    if (std::ranges::find(readable, folder) == readable.end()) readable.push_back(folder);
  };
  for (const extension::Plugin& plugin : extensions.plugins) {
    if (plugin.source == extension::Source::user && plugin.is_usable() &&
        !(plugin.tools.empty() && plugin.skills.empty()))
      open(plugin.folder());
  }
  for (const extension::Item& skill : extensions.skills) {
    if (skill.source != extension::Source::user || !skill.is_usable() || !skill.plugin.empty()) continue;
    const Path folder = skill.path.parent_path();
    open(std::filesystem::is_symlink(folder) ? folder : folder.parent_path());
  }
}

}  // namespace

extension::Scene scene_of(const Setup& setup) {
  return {setup.folder, setup.environment, setup.trust, setup.warn};
}

std::string expanded_message(std::string text, const Options& options, const Setup& setup) {
  extension::Scene scene = scene_of(setup);
  scene.impersonal = options.impersonal;
  std::optional<extension::Expansion> command =
      options.input.untrusted ? std::nullopt : extension::expand_command(text, scene);
  if (!command) return text;
  const std::string_view name = cut(trim(text), ' ').first;
  if (!command->agent.empty() && command->agent != options.agent.name) {
    throw Error(Exit::usage,
                concat(name, " needs the specialist ", command->agent, "; run it as: zero exec ", name));
  }
  if (!command->model.empty() && command->model != options.model)
    setup.warn(concat(name, " names the model ", command->model, ", but this run keeps its own"));
  return std::move(command->prompt);
}

Options with_extensions(Options options, const Setup& setup) {
  extension::Scene scene = scene_of(setup);
  scene.impersonal = options.impersonal;
  const auto extensions = std::make_shared<Extensions>();
  extensions->plugins = extension::find_plugins(scene);
  for (const extension::Plugin& plugin : extensions->plugins) {
    if (!plugin.shadowed)
      plugin.vouch(setup.warn);  // a broken one stops the run, since its hooks may be guards
  }
  extensions->skills = extension::find_skills(scene, extensions->plugins);
  extensions->specialists = extension::find_specialists(scene);
  apply_command(options, scene);
  if (!options.agent.name.empty()) {
    apply_specialist(options, extension::resolve_specialist(extensions->specialists, options.agent.name,
                                                            extensions->plugins, setup.warn));
  }
  open_folders(options, *extensions);
  options.extensions = extensions;
  return options;
}

}  // namespace zero::run
