#pragma once

#include "credential/source.hpp"
#include "net/url.hpp"

namespace zero::credential {

/// Where the gateway's token may be, in the order of precedence.
Table token_table(const config::Settings& settings, const os::Environment& environment);
/// Where `zero credential set` keeps it. Empty without a home.
Path stored_token_file(const os::Environment& environment);

class GatewayToken {
 public:
  /// Takes the token from the source that won. It is an Error (Exit::setup) if there is no token or no
  /// address.
  GatewayToken(const Resolution& finding, const os::Environment& environment, const config::Warn& warn);

  const std::string& secret() const { return secret_; }
  /// With no slash at its end.
  const net::Url& url() const { return url_; }
  const std::string& source() const { return source_; }
  /// What the file that gave the token says of another variable, such as a cap on tiers.
  std::string setting_beside(std::string_view name) const;

  bool can_rotate() const { return rotation_.has_value(); }
  /// Reads the rotation file again, and returns whether a new secret was adopted. It throws an Error that
  /// says why a file is of no use. All that it reads is registered in `masker`.
  bool rotate(const Readers& readers, mask::Masker& masker);

 private:
  std::string secret_;
  net::Url url_;
  std::string source_;
  std::string file_text_;
  std::optional<CredentialSource> rotation_;
};

}  // namespace zero::credential
