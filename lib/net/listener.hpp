#pragma once

#include <optional>
#include <string>

#include "base/path.hpp"
#include "os/fd.hpp"

namespace zero::net {

struct ListenAddress {
  std::string host = "127.0.0.1";
  uint16_t port = 0;  ///< 0 for any that is free

  /// "PORT", ":PORT", "HOST:PORT" or "[IPV6]:PORT".
  static std::optional<ListenAddress> parse(std::string_view text);
};

/// A socket that takes connections. If it can't be made, that is an Error with Exit::setup.
class Listener {
 public:
  explicit Listener(const ListenAddress& address);
  /// A Unix socket, which replaces whatever is at `path`. It takes only the connections of our own user.
  explicit Listener(const Path& path);

  /// "127.0.0.1:PORT", or the path.
  const std::string& name() const { return name_; }
  /// Waits for the next connection.
  os::Fd accept() const;

 private:
  os::Fd socket_;
  std::string name_;
  bool is_local_ = false;
};

/// Empty if nothing listens there.
os::Fd connect_locally(const Path& path);

}  // namespace zero::net
