#include <nlohmann/json.hpp>

#include <algorithm>

#include "base/ascii.hpp"
#include "config/document.hpp"
#include "mcp/user_config.hpp"
#include "oauth/login_store.hpp"
#include "verbs.hpp"

namespace zero::cmd::mcp_verbs {
namespace {

/// The options of `add` that are text, and the key that each sets.
constexpr std::pair<std::string_view, std::string_view> text_options[]{
    {"url", "/url"},
    {"type", "/type"},
    {"auth", "/auth"},
    {"client-id", "/oauth/clientID"},
    {"client-secret", "/oauth/clientSecret"},
    {"startup-timeout", "/startupTimeout"},
    {"tool-timeout", "/toolTimeout"},
};

void add_pairs(Json& entry, const Arguments& arguments, std::string_view option, const char* key,
               const char* separators) {
  for (const std::string& pair : arguments.values(option)) {
    const size_t middle = pair.find_first_of(separators);
    if (middle == 0 || middle == npos) throw Error(Exit::usage, concat("--", option, " takes NAME=VALUE"));
    entry[key][pair.substr(0, middle)] = pair[middle] == ':' ? trim(std::string_view(pair).substr(middle + 1))
                                                             : std::string_view(pair).substr(middle + 1);
  }
}

Json entry_given(const Arguments& arguments) {
  Json entry = Json::object();
  const Strings& words = arguments.operands();
  const bool is_url = words.size() == 2 && !arguments.has("url") &&
                      (words[1].starts_with("https://") || words[1].starts_with("http://"));
  if (words.size() > 1) entry[is_url ? "url" : "command"] = words[1];
  if (words.size() > 2) entry["args"] = Strings(words.begin() + 2, words.end());
  for (const auto& [option, key] : text_options) {
    if (const std::optional<std::string> value = arguments.value(option))
      entry[Json::json_pointer(std::string(key))] = *value;
  }
  add_pairs(entry, arguments, "env", "env", "=");
  add_pairs(entry, arguments, "header", "headers", "=:");
  if (arguments.has("scope")) entry["oauth"]["scopes"] = split(join(arguments.values("scope"), " "), " ");
  for (const char* flag : {"required", "disabled"}) {
    if (arguments.has(flag)) entry[flag] = true;
  }
  return entry;
}

/// Parses the entry as a run will, so that a broken one is never written.
mcp::Server checked_entry(const std::string& name, const Json& entry, const Path& file) {
  try {
    if (name.empty() || name.size() > 64 || name[0] == '-' ||
        !std::ranges::all_of(name, [](char c) { return ascii::is_alnum(c) || ascii::is_one_of(c, "-_."); })) {
      throw Error("a server's name is up to 64 letters, digits, dots, dashes and underscores");
    }
    if (json::parse(json::dump(entry)) != entry) throw Error("config.json can hold only UTF-8 text");
    config::Settings settings;
    for (config::Setting& setting :
         config::read_document({{"mcpServers", {{name, entry}}}}, config::Layer::user, file, nullptr))
      settings.add(std::move(setting));
    mcp::Server server = mcp::server_from(settings, name);
    if (!server.fault.empty())
      throw Error(concat(name, " is not added: ", server.fault, "; see zero mcp add --help"));
    if (!server.url.empty() && !contains(server.url, "${")) mcp::check_url(server.url);
    return server;
  } catch (const Error& error) {
    throw Error(Exit::usage, error.what());
  }
}

Exit set_disabled(const Arguments& arguments, const os::Environment& environment, bool disabled) {
  const Servers servers(arguments, environment);
  const mcp::Server& server = servers.named(arguments.operands().front());
  mcp::UserConfig config(environment);
  const bool changed = json::flag(config.entry(server.name), "disabled") != disabled;
  if (changed) config.set_disabled(server.name, disabled);
  if (!disabled && server.disabled && !changed)
    throw Error(Exit::usage, concat(server.name, " is not disabled in ", config.file(),
                                    ", but by the project or ZERO_PROVIDER_COMMAND"));
  servers.print(
      {{"serverName", server.name},
       {"configPath", config.file()},
       {"disabled", disabled},
       {"changed", changed}},
      {{concat(server.name, changed ? " is now " : " was already ", disabled ? "disabled" : "enabled")}});
  return Exit::done;
}

}  // namespace

Exit add(const Arguments& arguments, const os::Environment& environment) {
  const Inspection inspection(arguments, environment);
  const std::string& name = arguments.operands().front();
  const Json entry = entry_given(arguments);
  mcp::UserConfig config(environment);
  const mcp::Server server = checked_entry(name, entry, config.file());
  const Json earlier = config.entry(name);
  const bool updated = earlier.contains("command") || earlier.contains("url");
  if (updated && earlier != entry && !arguments.has("force"))
    throw Error(Exit::usage, concat("there is already an MCP server '", name, "'; --force replaces it"));
  config.put(name, entry);
  mcp::register_secrets(server, inspection.setup().masker);
  inspection.print({{"serverName", name},
                    {"updated", updated},
                    {"configPath", config.file()},
                    {"server", shown_server(server)}},
                   {{concat(updated ? "Replaced " : "Added ", name, " in ", config.file(),
                            ". Try it: zero mcp check ", name)},
                    {concat("A run gets its tools with --auto medium, or with --allow '",
                            mcp::tool_prefix(server), "*'")}});
  return Exit::done;
}

Exit remove(const Arguments& arguments, const os::Environment& environment) {
  const Servers servers(arguments, environment);
  const mcp::Server& server = servers.named(arguments.operands().front());
  mcp::UserConfig config(environment);
  // An entry may only disable a server that is defined elsewhere. Removing that entry would enable the
  // server.
  const Json entry = config.entry(server.name);
  if (entry.is_null() || (entry.size() == 1 && entry.contains("disabled") && server.source != config.file()))
    throw Error(Exit::usage,
                concat(server.name, " comes from ", server.source, "; zero mcp disable switches it off"));
  config.remove(server.name);
  oauth::LoginStore(servers.setup().directories.data, "mcp", server.name).remove();
  servers.print({{"serverName", server.name}, {"configPath", config.file()}, {"removed", true}},
                {{concat("Removed ", server.name, " from ", config.file())}});
  return Exit::done;
}

Exit enable(const Arguments& arguments, const os::Environment& environment) {
  return set_disabled(arguments, environment, false);
}

Exit disable(const Arguments& arguments, const os::Environment& environment) {
  return set_disabled(arguments, environment, true);
}

}  // namespace zero::cmd::mcp_verbs
