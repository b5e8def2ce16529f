#include "setup/known_secrets.hpp"

#include <algorithm>

#include "credential/inventory.hpp"
#include "credential/variables.hpp"
#include "setup/setup.hpp"
#include "workspace/workspace.hpp"

namespace zero::setup {
namespace {

void add_configured(auto& list, const config::Settings& settings, std::string_view key) {
  std::ranges::copy(settings.get<Strings>(config::Section::sandbox, "", key).value_or(Strings()),
                    std::back_inserter(list));
}

}  // namespace

void learn_environment(mask::Masker& masker, const os::Environment& environment) {
  for (const auto& [name, value] : environment.all()) masker.add_variable(name, value);
}

void learn_secret_files(const Setup& setup, workspace::Bounds bounds) {
  bounds.covers_host = false;
  add_configured(bounds.listed_secrets, setup.settings, "secretPaths");
  workspace::Workspace(bounds, setup.directories, &setup.masker).secrets().search_again();
}

void add_configured_secrets(workspace::Bounds& bounds, const config::Settings& settings,
                            const os::Environment& environment, bool impersonal) {
  bounds.credentials = credential::secret_paths(settings, environment);
  add_configured(bounds.listed_secrets, settings, "secretPaths");
  if (!impersonal) add_configured(bounds.allowed_secrets, settings, "allowSecrets");
}

sandbox::CommandEnvironment variables_for_commands(Strings patterns, const config::Settings& settings,
                                                   const os::Environment& environment,
                                                   const mask::Masker& masker, bool impersonal) {
  if (!impersonal) add_configured(patterns, settings, "env");
  const os::Environment others = credential::without_keys(environment, settings);
  Strings own_keys;
  for (const auto& [name, value] : environment.all()) {
    if (!others.all().contains(name)) own_keys.push_back(name);
  }
  return sandbox::command_environment(environment, patterns, own_keys, masker);
}

}  // namespace zero::setup
