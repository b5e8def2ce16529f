#include "cron/slash_command.hpp"

#include "config/models.hpp"
#include "extension/command.hpp"
#include "setup/setup.hpp"

namespace zero::cron {

Spec with_command_expanded(Spec spec, const os::Environment& environment, const config::Warn& warn) {
  if (!spec.prompt.starts_with('/')) return spec;
  const Path directory = spec.directory.empty() ? "." : spec.directory;
  child::Flags flags = spec.exec_flags;
  const std::optional<std::string> project = flags.get("project");
  mask::Masker masker;
  // The agent reads the same config, and gives the same warnings.
  const setup::Setup setup(project ? directory / *project : directory, flags.get("trust-project").has_value(),
                           environment, masker, [](const std::string&) {});
  extension::SearchContext search{setup.directory, environment, setup.trust, warn};
  search.impersonal = flags.get("impersonal").has_value();
  const std::optional<extension::Expansion> command = extension::expand_command(spec.prompt, search);
  if (!command) return spec;
  // Only the run itself can act on these, so it gets the line as it was typed.
  if (!command->inline_commands.empty() || !command->tools.empty() ||
      config::is_family_name(setup.settings, command->model)) {
    spec.exec_flags = flags.set("prompt", std::exchange(spec.prompt, "")).words();
    return spec;
  }
  spec.prompt = command->prompt;
  if (spec.model.empty() && !flags.get("replay")) spec.model = command->model;
  if (!flags.get("agent")) spec.exec_flags = flags.set("agent", command->agent).words();
  return spec;
}

}  // namespace zero::cron
