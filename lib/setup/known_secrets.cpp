#include "setup/known_secrets.hpp"

#include <algorithm>

#include "base/wildcard.hpp"
#include "config/policy.hpp"
#include "credential/inventory.hpp"
#include "credential/variables.hpp"
#include "mcp/server.hpp"
#include "setup/plan.hpp"
#include "setup/setup.hpp"
#include "shell/spelling.hpp"
#include "workspace/workspace.hpp"

namespace zero::setup {
namespace {

void add_configured(auto& list, const config::Settings& settings, std::string_view key) {
  std::ranges::copy(settings.get<Strings>(config::Section::sandbox, "", key).value_or(Strings()),
                    std::back_inserter(list));
}

void require_listed(const config::Settings& settings, std::string_view key, std::string_view flag,
                    const std::string& item) {
  const auto covers = [&](const std::string& limit) {
    return limit == item || (wildcard_match(limit, item) && !contains(item, ".."));
  };
  if (!config::policy_lists(settings, key, covers)) throw config::beyond_policy(concat(flag, " ", item), key);
}

}  // namespace

void learn_environment(mask::Masker& masker, const os::Environment& environment) {
  for (const auto& [name, value] : environment.all()) masker.add_variable(name, value);
}

void learn_configured_secrets(mask::Masker& masker, const config::Settings& settings,
                              const os::Environment& environment, const config::Warn& warn) {
  credential::register_all(settings, environment, masker, warn);
  for (const std::string& name : settings.entries(config::Section::mcp_servers))
    mcp::register_secrets(mcp::server_from(settings, name), masker);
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
  for (const Path& path : bounds.allowed_secrets)
    require_listed(settings, "allowSecrets", "--allow-secret", path);
}

workspace::Bounds bounds_of(const Plan& plan, const Setup& setup) {
  const Options& options = plan.options;
  const config::Settings& settings = setup.settings;
  workspace::Bounds bounds = plan.bounds;
  add_configured_secrets(bounds, settings, setup.environment, options.impersonal);
  if (options.impersonal) return bounds;
  const auto roots =
      settings.get<Strings>(config::Section::sandbox, "", "additionalWriteRoots").value_or(Strings());
  bounds.writable.insert(bounds.writable.end(), roots.begin(), roots.end());
  return bounds;
}

sandbox::CommandEnvironment variables_for_commands(Strings patterns, const config::Settings& settings,
                                                   const os::Environment& environment, mask::Masker& masker,
                                                   const grant::Grants& grants) {
  const bool impersonal = !grants.sees_host;
  if (!impersonal) add_configured(patterns, settings, "env");
  const os::Environment others = credential::without_keys(environment, settings);
  Strings own_keys;
  for (const auto& [name, value] : environment.all()) {
    if (!others.all().contains(name)) own_keys.push_back(name);
  }
  os::Environment with_stored = environment;
  for (const std::string& name : patterns) {
    require_listed(settings, "env", "--env", name);
    if (shell::name_size(name) != name.size() || !environment.get(name).empty()) continue;
    with_stored.set(name, credential::find_secret(name, environment));
    masker.add_secret(with_stored.get(name));
  }
  for (const grant::Secret& secret : grants.secrets) with_stored.unset(secret.variable);
  return sandbox::command_environment(with_stored, patterns, own_keys, masker);
}

}  // namespace zero::setup
