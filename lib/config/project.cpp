#include "config/project.hpp"

#include <algorithm>

#include "config/catalog.hpp"
#include "config/keys.hpp"
#include "protocol/level.hpp"

namespace zero::config {
namespace {

/// Catalog ids are the user's too: the environment supplies their keys.
bool is_users_provider(const Settings& user, const std::string& name) {
  return find_catalog_provider(name) || user.find(Section::providers, name, "name");
}

/// Without an address of its own, an entry talks to a catalog provider with the user's key. Its headers
/// could then point that key at another account, and its format at another API.
bool has_own_address(const std::vector<Setting>& project, const std::string& name) {
  return std::ranges::any_of(
      project, [&](const Setting& setting) { return setting.entry == name && setting.key == "baseURL"; });
}

/// A project may switch off a server of the user's, and do nothing else to it.
bool is_permitted_on_server(const Setting& setting, const Settings& user) {
  if (setting.key == "disabled" && std::get<bool>(setting.value)) return true;
  return std::ranges::none_of(user.all(), [&](const Setting& users) {
    return users.section == Section::mcp_servers && users.entry == setting.entry &&
           (users.key != "disabled" || setting.key == "disabled");
  });
}

bool is_permitted(const Setting& setting, const Settings& user, const std::vector<Setting>& project) {
  if (setting.section == Section::mcp_servers) return is_permitted_on_server(setting, user);
  if (setting.key == "autonomy")
    return parse_level(std::get<std::string>(setting.value)) <= user.level("autonomy");
  // "gemini" is an alias of google, so a project's entry of that name would replace that provider.
  if (setting.section == Section::providers && setting.entry == "gemini" &&
      !user.find(Section::providers, setting.entry, "name")) {
    return false;
  }
  const ProjectReach reach = find_key(setting.section, setting.key)->reach;
  if (reach != ProjectReach::own_entries) return reach == ProjectReach::anyone;
  if (is_users_provider(user, setting.entry)) return false;
  return setting.key == "catalogID" || setting.key == "providerKind" ||
         has_own_address(project, setting.entry);
}

}  // namespace

std::vector<Setting> permitted_settings(const std::vector<Setting>& project, const Settings& user,
                                        const Warn& warn) {
  std::vector<Setting> permitted;
  for (const Setting& setting : project) {
    if (is_permitted(setting, user, project)) {
      permitted.push_back(setting);
    } else if (setting.section == Section::mcp_servers) {
      warn(concat(setting.source, ": ignoring ", setting.path(), ", since your own config has that server"));
    } else {
      warn(concat(setting.source, ": ignoring ", setting.path(),
                  setting.key == "autonomy" ? ", since a project cannot raise it"
                                            : ", since only your own config can set it"));
    }
  }
  return permitted;
}

}  // namespace zero::config
