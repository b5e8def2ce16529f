#pragma once

#include <span>
#include <string_view>

#include "base/duration.hpp"

// Throughout net, an Error's exit status says whether trying again may help: Exit::try_later if so,
// Exit::setup if not.
namespace zero::net {

/// A connection. Each call fails if the peer does nothing for `timeout`; 0 waits without end.
class Stream {
 public:
  virtual ~Stream() = default;
  /// Empty only when the peer has closed.
  virtual std::string_view read(std::span<char> buffer, Duration timeout) = 0;
  virtual void write(std::string_view bytes, Duration timeout) = 0;
  /// Whether the peer has sent something or closed. If that happens between requests, the connection can't be
  /// reused.
  virtual bool has_pending_input() const = 0;
  /// The socket, if bytes go over it as they are; else -1.
  virtual int descriptor() const { return -1; }
};

}  // namespace zero::net
