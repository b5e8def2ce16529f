#include "mcp/user_config.hpp"

#include <nlohmann/json.hpp>

namespace zero::mcp {
namespace {

/// Each spelling of the list of servers.
std::vector<Strings> list_paths() {
  return {{"mcp", "servers"}, {"mcpServers"}, {"mcp_servers"}};
}

Strings extended(Strings path, const std::string& name) {
  path.push_back(name);
  return path;
}

}  // namespace

Strings UserConfig::path_of(const std::string& name) const {
  Strings home = list_paths().front();
  for (const Strings& list : list_paths()) {
    const Json servers = file_.get(list);
    if (servers.contains(name)) return extended(list, name);
    if (servers.is_object()) home = list;
  }
  return extended(home, name);
}

Json UserConfig::entry(const std::string& name) const {
  return file_.get(path_of(name));
}

void UserConfig::put(const std::string& name, const Json& entry) {
  file_.set(path_of(name), entry);
  file_.save();
}

void UserConfig::remove(const std::string& name) {
  for (const Strings& list : list_paths()) file_.erase(extended(list, name));
  file_.save();
}

void UserConfig::set_disabled(const std::string& name, bool disabled) {
  if (!disabled && entry(name).size() == 1) return remove(name);
  const Strings path = extended(path_of(name), "disabled");
  disabled ? file_.set(path, true) : file_.erase(path);
  file_.save();
}

}  // namespace zero::mcp
