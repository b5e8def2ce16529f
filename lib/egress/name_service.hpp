#pragma once

#include <map>
#include <set>

#include "egress/dns.hpp"
#include "grant/grants.hpp"
#include "os/environment.hpp"
#include "os/fd.hpp"

namespace zero::egress {

/// Answers commands' DNS queries for the hosts that they were granted. No other query leaves this process,
/// since a name can carry data. It remembers its answers, which tell what host a connection is for.
class NameService {
 public:
  NameService(const grant::Grants& grants, const os::Environment& environment)
      : grants_(grants), environment_(environment) {}

  /// Serves a socket of UDP, or a connection of TCP, until that or `lifeline` closes.
  void serve_datagrams(const os::Fd& socket, const os::Fd& lifeline);
  void serve_stream(os::Fd connection);

  /// The names that have led a command to this address, by our answers or by /etc/hosts.
  Strings names_of(const std::string& address);
  /// Whether it only stands for a name that the user's proxy is to look up.
  bool is_placeholder(const std::string& address) const { return placeholders_.contains(address); }
  /// The names that were refused since the last call.
  Strings take_refused();
  /// The granted names that led only to closed addresses since the last call, each with the rule that it
  /// lacks.
  std::map<std::string, std::string> take_refused_answers();

 private:
  std::string answer(std::string_view message);
  std::vector<net::Address> look_up(const std::string& name);
  void note_refusal(const std::string& name);

  const grant::Grants& grants_;
  const os::Environment& environment_;
  std::map<std::string, std::set<std::string>> answered_;  ///< by address
  std::set<std::string> placeholders_;
  std::set<std::string> granted_names_;  ///< that were asked for
  Strings refused_;
  std::map<std::string, std::string> refused_answers_;
};

}  // namespace zero::egress
