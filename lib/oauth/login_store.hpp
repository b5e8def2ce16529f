#pragma once

#include <optional>
#include <string>

#include "base/text.hpp"
#include "os/clock.hpp"
#include "os/lock.hpp"

namespace zero::oauth {

/// Tokens for one server, and all that it takes to renew them.
struct Login {
  std::string url;  ///< the server's, without a query
  std::string resource;
  std::string issuer;
  std::string token_endpoint;
  std::string client_id;
  std::string client_secret;  ///< empty if the config has it
  std::string client_authentication;
  Strings scopes;         ///< that were asked for
  Strings wanted_scopes;  ///< that the server has demanded since
  std::string access_token;
  std::string refresh_token;
  std::optional<os::Time> expiry;
  std::optional<os::Time> issued;

  bool expires_within(Duration margin) const { return expiry && *expiry - margin <= os::now(); }
};

/// The file of one server's login. A login is given only to the URL that it was made for.
class LoginStore {
 public:
  /// `kind` is the directory in `data` for such servers: "mcp" or "providers".
  LoginStore(const Path& data, std::string_view kind, const std::string& server_name);

  /// Hold it from reading a refresh token until its successor is written: the token may work only once.
  os::Lock lock() const;
  std::optional<Login> read(const std::string& url) const;
  void write(const Login& login) const;
  /// Whether there was one.
  bool remove() const;

 private:
  Path file_;
};

}  // namespace zero::oauth
