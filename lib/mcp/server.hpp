#pragma once

#include <string>
#include <vector>

#include "base/duration.hpp"
#include "base/enum_names.hpp"
#include "base/path.hpp"
#include "config/settings.hpp"
#include "config/trust.hpp"
#include "mask/masker.hpp"
#include "os/environment.hpp"

namespace zero::mcp {

enum class TransportKind { stdio, http, sse };
constexpr EnumNames<TransportKind, 3> transport_names{{"stdio", "http", "sse"}};

enum class OAuthGrant { when_asked, authorization_code, client_credentials };

struct OAuthSettings {
  OAuthGrant grant = OAuthGrant::when_asked;
  std::string client_id;
  std::string client_secret;
  std::string client_metadata_url;
  Strings scopes;
  uint16_t callback_port = 0;
  std::string issuer;
  std::string authorization_endpoint;
  std::string token_endpoint;
  std::string registration_endpoint;
};

/// A server as the config describes it.
struct Server {
  std::string name;
  std::string source;  ///< the file or variable that defines it
  bool of_project = false;
  bool untrusted = false;
  bool disabled = false;
  bool required = false;
  bool accepts_defaults = false;
  std::string fault;  ///< why it can't be used as it is written, if so

  TransportKind transport = TransportKind::stdio;
  Strings command;  ///< with its arguments
  std::string directory;
  config::TextMap variables;
  std::string url;
  config::TextMap headers;
  OAuthSettings oauth;
  Duration startup_timeout = 30s;
  Duration tool_timeout = 5min;
};

/// The servers that `settings` define, and then those in the workspace's .mcp.json.
std::vector<Server> configured_servers(config::Settings settings, const Path& workspace,
                                       const config::ProjectTrust& trust, const config::Warn& warn);
Server server_from(const config::Settings& settings, const std::string& name);

/// Replaces ${NAME} and ${NAME:-default}; $${ stands for a plain ${. One that is not set is an Error.
std::string expand_variables(std::string_view text, const os::Environment& environment);
/// Throws unless it is one for HTTP.
void check_url(const std::string& url);
/// Whether its headers say who we are, so that OAuth has no part.
bool has_own_authorization(const Server& server);
void register_secrets(const Server& server, mask::Masker& masker);
/// `server` with its variables expanded, and with the secrets that they gave it registered in `masker`.
/// Throws (Exit::setup) if it can't be used.
Server resolved(Server server, const os::Environment& environment, mask::Masker& masker);

/// "mcp_<server>_", with which the model's name for each of its tools starts.
std::string tool_prefix(const Server& server);
/// In lower case, and with an underscore for each symbol.
std::string plain_name(std::string_view name);

}  // namespace zero::mcp
