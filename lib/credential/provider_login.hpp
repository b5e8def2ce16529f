#pragma once

#include "config/provider.hpp"
#include "credential/source.hpp"
#include "oauth/flows.hpp"

namespace zero::credential {

/// A person's login to a provider, which stands in for a key.
class ProviderLogin {
 public:
  struct Options {
    bool by_device = false;
    Strings scopes;
  };

  ProviderLogin(const config::Provider& provider, const os::Environment& environment);

  /// Only one that was made for the provider's present address.
  std::optional<oauth::Login> stored() const { return store_.read(origin_); }
  /// With the issuer that the config or the ZERO_OAUTH_ variables name.
  void log_in(const config::Settings& settings, const Options& options, const oauth::Prompt& prompt) const;
  /// Whether there was a login.
  bool log_out() const { return store_.remove(); }
  /// Its token, which is renewed first if it is due or is `refused`.
  ProviderKey key(const std::string& refused) const;

 private:
  std::string name_;
  std::string origin_;
  const os::Environment& environment_;
  oauth::LoginStore store_;
};

/// The row for a provider's table. It names no place if there is no login.
CredentialSource login_source(const config::Provider& provider, const os::Environment& environment);

/// OpenRouter has no tokens: its login ends in an ordinary key, which this returns.
std::string openrouter_key(const config::Provider& provider, const os::Environment& environment,
                           const oauth::Prompt& prompt);

}  // namespace zero::credential
