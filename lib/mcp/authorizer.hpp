#pragma once

#include <optional>
#include <string>

#include "base/error.hpp"
#include "mcp/challenge.hpp"
#include "mcp/host.hpp"
#include "mcp/server.hpp"
#include "oauth/login_store.hpp"

namespace zero::mcp {

/// Thrown when only an interactive login in a browser can help.
class LoginNeeded : public Error {
 public:
  LoginNeeded(const Server& server, std::string_view why, Challenge given_challenge);
  Challenge challenge;
};

/// Keeps a server's access token fresh, with no person at hand.
class Authorizer {
 public:
  Authorizer(const Server& server, const ClientContext& host);

  /// Empty if there is none.
  std::string access_token() const { return login_ ? login_->access_token : ""; }
  void renew_if_due();
  /// The server has refused the token `sent`. Returns whether there is now another to try.
  bool meet(const Challenge& challenge, const std::string& sent);
  /// Throws what the user should be told.
  [[noreturn]] void give_up(const Challenge& challenge);

 private:
  void load();
  bool refresh(const std::string& stale);
  void sign_in_as_client();

  const Server& server_;
  const ClientContext& host_;
  oauth::LoginStore store_;
  std::optional<oauth::Login> login_;
};

}  // namespace zero::mcp
