#include <algorithm>

#include "attach/mcp_attachment.hpp"
#include "mcp/group.hpp"
#include "verbs.hpp"

namespace zero::cmd::mcp_verbs {

Servers::Servers(const Arguments& arguments, const os::Environment& environment)
    : Inspection(arguments, environment), all_(attach::mcp_servers(setup())) {
  for (const mcp::Server& server : all_) mcp::register_secrets(server, setup().masker);
  if (std::filesystem::exists(setup().directory / ".mcp.json") && !setup().trust.allows(config::servers_part))
    setup().warn("skipping the project's .mcp.json, since it is not trusted as it is now; see zero trust");
}

const mcp::Server& Servers::named(const std::string& name) const {
  Strings names;
  for (const mcp::Server& server : all_) {
    if (server.name == name) return server;
    names.push_back(server.name);
  }
  const std::string hint = spelling_hint(name, names);
  throw Error(Exit::usage,
              concat("there is no MCP server '", name, "'", hint.empty() ? "; see zero mcp list" : hint));
}

std::vector<mcp::Server> Servers::chosen(const Strings& names) const {
  std::vector<mcp::Server> servers;
  for (const std::string& name : names) servers.push_back(named(name));
  if (names.empty())
    std::ranges::copy_if(all_, std::back_inserter(servers), std::not_fn(&mcp::Server::disabled));
  return servers;
}

void Servers::guard(const mcp::Server& server, const std::function<void()>& work) const {
  try {
    work();
  } catch (const Error& error) {
    throw Error(error.exit(), setup().masker.mask(mcp::about(server, error).what()));
  }
}

}  // namespace zero::cmd::mcp_verbs
