#pragma once

#include <functional>

#include "egress/greeting.hpp"
#include "egress/name_service.hpp"
#include "net/certificate_authority.hpp"
#include "net/certificate_store.hpp"
#include "net/request_reader.hpp"

namespace zero::egress {

/// Carries commands' TCP connections to the hosts that they were granted. Programs need no set-up for it,
/// since the supervisor hands over their connections as they make them.
class Egress {
 public:
  /// Where a command is connecting to.
  struct Route {
    std::string address;
    uint16_t port;
    bool is_open;   ///< the level allows any host, and the connection is here only in case it needs a secret
    Strings names;  ///< those for this address that are granted
    std::unique_ptr<net::Stream> upstream;
  };

  Egress(const grant::Grants& grants, const os::Environment& environment)
      : names(grants, environment), grants_(grants), environment_(environment) {}

  /// Nothing if the connection is none of our business. Throws an Error if the host can't be reached.
  std::optional<Route> connect(const std::string& address, uint16_t port, bool is_open);
  /// Returns once either side has closed.
  void relay(os::Fd client, Route route);
  /// The user's authorities, and the one that vouches for us in place of a secret's host. Each is in DER.
  Strings authorities();

  NameService names;
  /// Hears of a connection that was meant for another host than the granted one at its address.
  std::function<void(const std::string& host)> on_other_host;

 private:
  using Secrets = std::vector<const grant::Secret*>;

  std::unique_ptr<net::Stream> dial(const std::string& host, uint16_t port) const;
  std::unique_ptr<net::Stream> dial_for_secret(Route& route, const std::string& host, bool is_tls);
  net::CertificateStore& trust() { return trust_ ? *trust_ : trust_.emplace(environment_); }
  bool admits(const Route& route, const std::optional<std::string>& host) const;
  Secrets secrets_for(const std::string& host, const Route& route, bool is_tls) const;
  void relay_http(net::Stream& client, Route& route);
  void relay_with_secrets(net::Stream& client, net::RequestReader& requests,
                          std::optional<net::RequestHead> head, Route& route, const std::string& host,
                          bool is_tls);

  const grant::Grants& grants_;
  const os::Environment& environment_;
  std::optional<net::CertificateStore> trust_;
  std::optional<net::CertificateAuthority> authority_;
};

}  // namespace zero::egress
