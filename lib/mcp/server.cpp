#include "mcp/server.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

#include "base/ascii.hpp"
#include "base/error.hpp"
#include "config/document.hpp"
#include "config/load.hpp"
#include "config/project.hpp"
#include "net/url.hpp"

namespace zero::mcp {
namespace {

constexpr config::Section servers_section = config::Section::mcp_servers;
constexpr const char* shared_file = ".mcp.json";

/// The settings of one server.
struct Fields {
  const config::Settings& settings;
  const std::string& name;

  template <typename Type = std::string>
  Type get(std::string_view key) const {
    return settings.get<Type>(servers_section, name, key).value_or(Type());
  }
};

OAuthSettings oauth_from(const Fields& fields) {
  const std::string auth = fields.get("auth");
  if (!auth.empty() && auth != "oauth" && auth != "client_credentials")
    throw Error("auth must be oauth or client_credentials");
  const auto port = fields.get<int64_t>("oauth.callbackPort");
  if (port > UINT16_MAX) throw Error("oauth.callbackPort must be a port, up to 65535");
  OAuthSettings oauth{
      .grant = auth.empty()      ? OAuthGrant::when_asked
               : auth == "oauth" ? OAuthGrant::authorization_code
                                 : OAuthGrant::client_credentials,
      .client_id = fields.get("oauth.clientID"),
      .client_secret = fields.get("oauth.clientSecret"),
      .client_metadata_url = fields.get("oauth.clientMetadataURL"),
      .scopes = fields.get<Strings>("oauth.scopes"),
      .callback_port = static_cast<uint16_t>(port),
      .issuer = fields.get("oauth.issuerURL"),
      .authorization_endpoint = fields.get("oauth.authorizationEndpoint"),
      .token_endpoint = fields.get("oauth.tokenEndpoint"),
      .registration_endpoint = fields.get("oauth.registrationEndpoint"),
  };
  if (oauth.grant == OAuthGrant::client_credentials &&
      (oauth.client_id.empty() || oauth.client_secret.empty()))
    throw Error("client_credentials needs oauth.clientID and oauth.clientSecret");
  return oauth;
}

TransportKind transport_from(const Fields& fields) {
  const std::string type = plain_name(fields.get("type"));
  if (type.empty()) return fields.get("url").empty() ? TransportKind::stdio : TransportKind::http;
  if (type == "streamable_http" || type == "streamablehttp") return TransportKind::http;
  if (const std::optional<TransportKind> kind = transport_names.parse(type)) return *kind;
  throw Error("type must be stdio, http or sse");
}

void check_keys(const Fields& fields, TransportKind transport) {
  const bool local = transport == TransportKind::stdio;
  if (fields.get(local ? "command" : "url").empty())
    throw Error(local ? "it has no command or url" : "it has no url");
  for (const config::Setting& setting : fields.settings.all()) {
    if (setting.section != servers_section || setting.entry != fields.name) continue;
    const std::string& key = setting.key;
    const bool misplaced =
        local ? key == "url" || key == "headers" || key == "auth" || key.starts_with("oauth.")
              : key == "command" || key == "args" || key == "env" || key == "cwd";
    const bool blank = std::visit(
        [](const auto& value) {
          if constexpr (requires { value.empty(); }) return value.empty();
          return false;
        },
        setting.value);
    if (misplaced && !blank)
      throw Error(concat(key, " has no effect on a server of the type ", transport_names.of(transport)));
  }
}

void read_connection(const Fields& fields, Server& server) {
  server.transport = transport_from(fields);
  server.command = fields.get<Strings>("args");
  server.command.insert(server.command.begin(), fields.get("command"));
  server.directory = fields.get("cwd");
  server.variables = fields.get<config::TextMap>("env");
  server.url = fields.get("url");
  server.headers = fields.get<config::TextMap>("headers");
  check_keys(fields, server.transport);
  server.oauth = oauth_from(fields);
}

/// Only its servers count: other programs keep keys of their own there.
std::vector<config::Setting> read_shared_file(std::string_view text, const Path& file,
                                              const config::Warn& warn) {
  const Json document = config::parse_json_file(text, file);
  if (document.is_null()) return {};
  const Json& servers = document.contains("mcpServers") ? document["mcpServers"]
                        : document.contains("servers")  ? document["servers"]
                                                        : document;
  return config::read_document({{"mcpServers", servers}}, config::Layer::project, file, warn);
}

/// As in --token VALUE, --token=VALUE, TOKEN=VALUE and "Authorization: VALUE".
void register_arguments(const Server& server, mask::Masker& masker) {
  std::string_view previous;
  for (const std::string& argument : server.command) {
    const auto [name, value] =
        cut(argument, argument.starts_with('-') || !contains(argument, ": ") ? '=' : ':');
    masker.add_variable(name, value);
    masker.add_variable(previous.starts_with('-') && !argument.starts_with('-') ? previous : "", argument);
    previous = name.size() == argument.size() ? name : "";
  }
}

}  // namespace

Server server_from(const config::Settings& settings, const std::string& name) {
  const Fields fields{settings, name};
  Server server{.name = name,
                .disabled = fields.get<bool>("disabled"),
                .required = fields.get<bool>("required"),
                .accepts_defaults = fields.get<bool>("acceptDefaults")};
  server.startup_timeout = parse_duration(fields.get("startupTimeout")).value_or(server.startup_timeout);
  server.tool_timeout = parse_duration(fields.get("toolTimeout")).value_or(server.tool_timeout);
  for (const config::Setting& setting : settings.all()) {
    if (setting.section != servers_section || setting.entry != name) continue;
    if (setting.key == "disabled" && !server.source.empty()) continue;
    server.source = setting.source;
    server.of_project = setting.layer == config::Layer::project;
  }
  try {
    read_connection(fields, server);
  } catch (const Error& error) {
    server.fault = error.what();
  }
  return server;
}

std::vector<Server> configured_servers(config::Settings settings, const Path& workspace,
                                       const config::ProjectTrust& trust, const config::Warn& warn) {
  // What is not trusted is not even parsed, so that it can't stop a run.
  if (trust.allows(config::servers_part)) {
    for (config::Setting& setting : config::permitted_settings(
             read_shared_file(trust.servers_text(), workspace / shared_file, warn), settings, warn)) {
      settings.add(std::move(setting));
    }
  }
  std::vector<Server> servers;
  for (const std::string& name : settings.entries(servers_section)) {
    Server& server = servers.emplace_back(server_from(settings, name));
    server.untrusted =
        server.of_project && server.source != workspace / shared_file && !trust.allows("config");
  }
  return servers;
}

std::string expand_variables(std::string_view text, const os::Environment& environment) {
  std::string expanded;
  for (size_t start = 0; (start = text.find("${")) != npos;) {
    if (start > 0 && text[start - 1] == '$') {
      expanded += concat(text.substr(0, start), "{");
      text.remove_prefix(start + 2);
      continue;
    }
    const size_t end = text.find('}', start);
    if (end == npos) throw Error(Exit::setup, "a ${ has no closing }; write $${ for a plain one");
    const std::string_view inner = text.substr(start + 2, end - start - 2);
    const size_t fallback = inner.find(":-");
    const std::string_view name = inner.substr(0, fallback);
    const std::string value = environment.get(name);
    if (value.empty() && fallback == npos) throw Error(Exit::setup, concat("${", name, "} is not set"));
    expanded +=
        concat(text.substr(0, start), value.empty() ? inner.substr(fallback + 2) : std::string_view(value));
    text.remove_prefix(end + 1);
  }
  return expanded.append(text);
}

void check_url(const std::string& url) {
  const std::string scheme = net::Url::parse(url).scheme;
  if (scheme != "http" && scheme != "https")
    throw Error(Exit::setup, "a server's url must start with https:// or http://");
}

bool has_own_authorization(const Server& server) {
  return std::ranges::any_of(server.headers,
                             [](const auto& header) { return lowercase(header.first) == "authorization"; });
}

void register_secrets(const Server& server, mask::Masker& masker) {
  masker.add_variable("url", server.url);
  masker.add_secret(server.oauth.client_secret);
  register_arguments(server, masker);
  for (const auto& [name, value] : server.variables) masker.add_variable(name, value);
  for (const auto& [name, value] : server.headers) masker.add_variable(name, value);
}

Server resolved(Server server, const os::Environment& environment, mask::Masker& masker) {
  if (!server.fault.empty()) throw Error(Exit::setup, concat(server.fault, "; see ", server.source));
  const auto expand = [&](std::string& text) { text = expand_variables(text, environment); };
  OAuthSettings& oauth = server.oauth;
  for (std::string* text :
       {&server.directory, &server.url, &oauth.client_id, &oauth.client_secret, &oauth.client_metadata_url,
        &oauth.issuer, &oauth.authorization_endpoint, &oauth.token_endpoint, &oauth.registration_endpoint}) {
    expand(*text);
  }
  std::ranges::for_each(server.command, expand);
  for (auto& [name, value] : server.variables) expand(value);
  for (auto& [name, value] : server.headers) {
    const bool kept_out_of_config = contains(value, "${");
    value = std::string(trim(expand_variables(value, environment)));
    if (kept_out_of_config) masker.add_secret(value);
  }
  register_secrets(server, masker);
  if (server.transport != TransportKind::stdio) check_url(server.url);
  return server;
}

std::string tool_prefix(const Server& server) {
  constexpr size_t longest = 32;  // leaves room for the tool in a name of 64
  return concat("mcp_", plain_name(server.name).substr(0, longest), "_");
}

std::string plain_name(std::string_view name) {
  std::string plain = lowercase(name);
  std::ranges::replace_if(
      plain, [](char c) { return !ascii::is_alnum(c); }, '_');
  return plain;
}

}  // namespace zero::mcp
