#pragma once

#include <optional>

#include "base/text.hpp"
#include "os/socket_pair.hpp"

namespace zero::broker {

/// What a supervisor asks of the gatekeeper, which is in zero's own process, outside the sandbox. Each comes
/// with a socket of its own for what follows.
struct Errand {
  enum class Kind : char {
    /// `words` are the program's path and the arguments. The other end of the socket is with the stub, which
    /// has taken that program's place; see sandbox/stub.
    run = 'r',
    ask = 'a',   ///< the same, once a person agrees
    view = 'v',  ///< the same, for a viewer
    list = 'u',  ///< the same, for a program such as ps or ls; see listers.hpp
    /// `words` are an address and a port. The answer is a byte of errno, and after a 0 we send the command's
    /// connection.
    connect = 'c',
    dns_stream = 's',     ///< we send a connection
    dns_datagrams = 'd',  ///< we send a socket
  };

  /// The answer to `connect` if no grant has a say in it.
  static constexpr char not_granted = -1;

  Kind kind;
  Strings words;
  bool reaches_network = false;
  bool has_own_sockets = false;
  std::string directory;  ///< of a program
  std::string time_zone;  ///< in which a viewer or lister was asked to give its times
  int supervisor = 0;     ///< its process id

  /// Returns our end of the socket. Throws a SystemError if the gatekeeper is swamped.
  os::Fd send(int gatekeeper) const;
  static Errand parse(std::string_view packet);
};

}  // namespace zero::broker
