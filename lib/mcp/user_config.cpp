#include "mcp/user_config.hpp"

#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "base/json_edit.hpp"
#include "config/load.hpp"
#include "os/atomic_file.hpp"
#include "os/file.hpp"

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

Json value_at(const std::string& text, const Strings& path) {
  Json value = json::parse(text, json::Comments::allowed);
  for (const std::string& name : path) value = Json(json::member(value, name));
  return value;
}

Path required_user_file(const os::Environment& environment) {
  Path file = config::user_file(environment);
  if (file.empty()) throw Error(Exit::setup, "there is nowhere to keep config.json; set HOME");
  return file;
}

}  // namespace

UserConfig::UserConfig(const os::Environment& environment)
    : file_(required_user_file(environment)), lock_(os::Lock::take(concat(file_, ".lock"))) {
  const Json document = config::read_json_file(file_);
  if (!document.is_null() && !document.is_object())
    throw Error(Exit::setup, concat(file_, " must hold an object"));
  text_ = document.is_null() ? "{}\n" : os::read_small_file(file_, MiB).value_or("{}\n");
}

Strings UserConfig::path_of(const std::string& name) const {
  Strings home = list_paths().front();
  for (const Strings& list : list_paths()) {
    const Json servers = value_at(text_, list);
    if (servers.contains(name)) return extended(list, name);
    if (servers.is_object()) home = list;
  }
  return extended(home, name);
}

Json UserConfig::entry(const std::string& name) const {
  return value_at(text_, path_of(name));
}

void UserConfig::put(const std::string& name, const Json& entry) {
  save(json::with_member(text_, path_of(name), entry));
}

void UserConfig::remove(const std::string& name) {
  std::string text = text_;
  for (const Strings& list : list_paths()) text = json::without_member(text, extended(list, name));
  save(text);
}

void UserConfig::set_disabled(const std::string& name, bool disabled) {
  const Strings path = extended(path_of(name), "disabled");
  if (disabled) return save(json::with_member(text_, path, true));
  entry(name).size() == 1 ? remove(name) : save(json::without_member(text_, path));
}

void UserConfig::save(std::string text) {
  os::write_private_file(file_, text);
  text_ = std::move(text);
}

}  // namespace zero::mcp
