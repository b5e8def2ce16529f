#include <nlohmann/json.hpp>

#include <algorithm>

#include "attach/mcp_attachment.hpp"
#include "base/utf8.hpp"
#include "mcp/group.hpp"
#include "mcp/tools.hpp"
#include "verbs.hpp"

namespace zero::cmd::mcp_verbs {
namespace {

constexpr size_t description_cells = 80;

std::string state_of(const mcp::Server& server) {
  if (server.disabled) return "disabled";
  if (server.untrusted) return "untrusted";
  return !server.fault.empty() ? "invalid" : server.required ? "required" : "enabled";
}

/// A server's name may also be that of a verb of the Go program.
Strings names_given(const Arguments& arguments, const Servers& servers) {
  const bool is_verb = arguments.operands() == Strings{"list"} &&
                       std::ranges::find(servers.all(), "list", &mcp::Server::name) == servers.all().end();
  return is_verb ? Strings() : arguments.operands();
}

mcp::ServerGroup start(const Servers& servers, const Strings& names) {
  const setup::Setup& setup = servers.setup();
  return {servers.chosen(names),
          [&](const mcp::Server& server) { return attach::mcp_client(server, setup, setup.directory); },
          setup.warn, false};
}

Json shown_tools(const mcp::ServerGroup::Member& member, Strings& taken) {
  const std::vector<Tool> for_model = mcp::tools_for_model(*member.client, *member.tools, taken);
  Json shown = Json::array();
  for (Json tool : *member.tools) {
    tool.update({{"server", member.server.name},
                 {"tool", tool["name"]},
                 {"name", for_model[shown.size()].spec.name},
                 {"sideEffect", "network"},
                 {"permission", "prompt"}});
    shown.push_back(std::move(tool));
  }
  return shown;
}

/// "query limit?".
std::string parameters_of(const Json& tool) {
  const Json& schema = json::member(tool, "inputSchema");
  const Json& required = json::items(schema, "required");
  Strings names;
  for (const auto& [name, property] : json::member(schema, "properties").items())
    names.push_back(
        concat(name, std::find(required.begin(), required.end(), name) == required.end() ? "?" : ""));
  return join(names, " ");
}

Json verdict_on(const mcp::ServerGroup::Member& member, Strings& taken) {
  if (member.failure)
    return {{"serverName", member.server.name}, {"status", "unreachable"}, {"error", member.failure->what()}};
  const mcp::Client& client = *member.client;
  return {{"serverName", member.server.name},
          {"status", "ok"},
          {"transport", mcp::transport_names.of(client.transport())},
          {"protocolVersion", client.revision()},
          {"capabilities", json::member(client.greeting(), "capabilities")},
          {"instructions", json::text(client.greeting(), "instructions")},
          {"toolCount", member.tools->size()},
          {"tools", shown_tools(member, taken)}};
}

}  // namespace

Json shown_server(const mcp::Server& server) {
  Json shown{{"name", server.name},
             {"type", mcp::transport_names.of(server.transport)},
             {"state", state_of(server)},
             {"disabled", server.disabled},
             {"source", server.source}};
  if (!server.url.empty()) shown["url"] = cut(server.url, '?').first;
  if (!server.command.empty() && !server.command.front().empty())
    shown.update({{"command", server.command.front()},
                  {"args", Strings(server.command.begin() + 1, server.command.end())}});
  for (const auto& [name, value] : server.variables) shown["env"][name] = mask::placeholder;
  for (const auto& [name, value] : server.headers) shown["headers"][name] = mask::placeholder;
  if (!server.fault.empty() && !server.disabled) shown["error"] = server.fault;
  return shown;
}

Exit list(const Arguments& arguments, const os::Environment& environment) {
  if (arguments.has("tools")) return tools(arguments, environment);
  const Servers servers(arguments, environment);
  Json shown = Json::array();
  std::vector<Strings> table{{"NAME", "TYPE", "STATE", "WHERE"}};
  for (const mcp::Server& server : servers.all()) {
    const Json& entry = shown.emplace_back(shown_server(server));
    table.push_back({server.name, entry["type"], entry["state"],
                     entry.value("error", entry.value("url", join(server.command, " ")))});
  }
  if (shown.empty()) table = {{"No MCP servers are configured; see zero mcp add --help"}};
  servers.print({{"servers", shown}}, table);
  return Exit::done;
}

Exit check(const Arguments& arguments, const os::Environment& environment) {
  const Servers servers(arguments, environment);
  const mcp::ServerGroup group = start(servers, arguments.operands());
  if (group.members().empty())
    throw Error(Exit::usage, "no MCP servers are enabled; see zero mcp add --help");
  Json verdicts = Json::array();
  std::vector<Strings> table;
  Strings taken;
  for (const mcp::ServerGroup::Member& member : group.members()) {
    const Json& verdict = verdicts.emplace_back(verdict_on(member, taken));
    table.push_back({member.server.name, verdict["status"],
                     member.failure
                         ? member.failure->what()
                         : concat(count_of(member.tools->size(), "tool"), "; ",
                                  json::text(verdict, "transport"), ", ", member.client->revision())});
  }
  servers.print(arguments.operands().empty() ? Json{{"servers", verdicts}} : verdicts.front(), table);
  const auto has_failed = [](const mcp::ServerGroup::Member& member) { return member.failure.has_value(); };
  return std::ranges::any_of(group.members(), has_failed) ? Exit::failure : Exit::done;
}

Exit tools(const Arguments& arguments, const os::Environment& environment) {
  const Servers servers(arguments, environment);
  const mcp::ServerGroup group = start(servers, names_given(arguments, servers));
  Exit exit = Exit::done;
  Json all = Json::array();
  std::vector<Strings> table{{"SERVER", "TOOL", "ARGUMENTS", "DESCRIPTION"}};
  Strings taken;
  for (const mcp::ServerGroup::Member& member : group.members()) {
    if (member.failure) {
      servers.setup().warn(mcp::about(member.server, *member.failure).what());
      exit = Exit::failure;
      continue;
    }
    for (const Json& tool : shown_tools(member, taken)) {
      all.push_back(tool);
      table.push_back(
          {member.server.name, tool["tool"], utf8::one_line(parameters_of(tool), description_cells / 2),
           utf8::one_line(servers.setup().masker.mask(json::text(tool, "description")), description_cells)});
    }
  }
  servers.print({{"tools", all}}, table);
  return exit;
}

}  // namespace zero::cmd::mcp_verbs
