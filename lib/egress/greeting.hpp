#pragma once

#include <string>
#include <string_view>

namespace zero::egress {

/// What a client's first bytes tell. One address may serve many hosts, and these two protocols say which is
/// meant.
struct Greeting {
  enum class Kind {
    incomplete,
    tls,
    http,
    other,
    broken,  ///< it starts as TLS, but we can't tell which name a server would find in it
  };

  Kind kind;
  std::string server_name;  ///< of TLS, if it has one
};

Greeting read_greeting(std::string_view bytes);

}  // namespace zero::egress
