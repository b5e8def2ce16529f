#include <nlohmann/json.hpp>

#include "attach/mcp_attachment.hpp"
#include "login_prompt.hpp"
#include "mcp/login.hpp"
#include "os/stdio.hpp"
#include "verbs.hpp"

namespace zero::cmd::mcp_verbs {
namespace {

bool takes_login(const mcp::Server& server) {
  return server.transport != mcp::TransportKind::stdio &&
         server.oauth.grant != mcp::OAuthGrant::client_credentials && !mcp::has_own_authorization(server);
}

std::string standing_of(const std::optional<oauth::Login>& login) {
  if (!login) return "logged out";
  return login->expires_within(0s) && login->refresh_token.empty() ? "expired" : "logged in";
}

}  // namespace

Exit login(const Arguments& arguments, const os::Environment& environment) {
  const Servers servers(arguments, environment);
  const mcp::Server& server = servers.named(arguments.operands().front());
  servers.guard(server, [&] {
    if (!takes_login(server))
      throw Error(Exit::usage, "it takes no login, since it is local or its config has its credentials");
    const setup::Setup& setup = servers.setup();
    mcp::log_in(attach::resolved_server(server, setup), attach::mcp_host(setup, setup.directory),
                prompt_for_login);
  });
  os::print_note("Logged in to " + server.name);
  return Exit::done;
}

Exit logout(const Arguments& arguments, const os::Environment& environment) {
  const Servers servers(arguments, environment);
  const std::string& name = arguments.operands().front();
  const bool removed = oauth::LoginStore(servers.setup().directories.data, "mcp", name).remove();
  if (!removed) servers.named(name);
  servers.print({{"serverName", name}, {"removed", removed}},
                {{concat(removed ? "Logged out of " : "Not logged in to ", name)}});
  return Exit::done;
}

Exit status(const Arguments& arguments, const os::Environment& environment) {
  const Servers servers(arguments, environment);
  Json logins = Json::array();
  std::vector<Strings> table{{"SERVER", "STATE", "ISSUER", "SCOPE"}};
  bool all_in = true;
  for (const mcp::Server& server : servers.chosen(arguments.operands())) {
    if (arguments.operands().empty() && (server.url.empty() || server.untrusted)) continue;
    std::optional<oauth::Login> found;
    servers.guard(server, [&] {
      found = oauth::LoginStore(servers.setup().directories.data, "mcp", server.name)
                  .read(attach::resolved_server(server, servers.setup()).url);
    });
    const oauth::Login login = found.value_or(oauth::Login());
    const bool by_config = !takes_login(server);
    const std::string state = by_config ? "needs no login" : standing_of(found);
    all_in = all_in && (by_config || state == "logged in");
    logins.push_back({{"serverName", server.name},
                      {"state", state},
                      {"issuer", login.issuer},
                      {"scopes", login.scopes},
                      {"renewable", !login.refresh_token.empty()},
                      {"expiresAt", login.expiry ? Json(os::rfc3339(*login.expiry)) : Json()}});
    table.push_back({server.name, state, login.issuer, join(login.scopes, " ")});
  }
  servers.print({{"logins", logins}}, table);
  return all_in || arguments.operands().empty() ? Exit::done : Exit::failure;
}

}  // namespace zero::cmd::mcp_verbs
