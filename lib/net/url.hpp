#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/error.hpp"

namespace zero::net {

/// A redirect that is not followed. Unlike other errors of a request, it may quote the server, or a path.
class RedirectRefused : public Error {
 public:
  explicit RedirectRefused(const std::string& message) : Error(Exit::setup, message) {}
};

struct Url {
  std::string scheme;  ///< in lower case
  std::string user;    ///< decoded, as is the password
  std::string password;
  std::string host;   ///< in lower case; an IPv6 address has no brackets
  uint16_t port = 0;  ///< 0 only if none was given and the scheme is neither http nor https
  bool port_given = false;
  std::string path;
  std::string query;  ///< with its "?", or empty

  /// An absolute URL. The Error (Exit::setup) doesn't quote the text, which may hold a password.
  static Url parse(std::string_view text);
  /// Where a Location header sent from here leads.
  Url follow(std::string_view location) const;

  std::string host_and_port() const;
  /// As in a Host header: with no default port.
  std::string authority() const;
  std::string origin() const;
  std::string target() const { return (path.empty() ? "/" : path) + query; }
  /// Without user, password or query, and so fit for a message.
  std::string shown() const { return origin() + path; }
};

}  // namespace zero::net
