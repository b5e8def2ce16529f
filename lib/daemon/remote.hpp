#pragma once

#include "daemon/frames.hpp"
#include "daemon/queue.hpp"
#include "net/listener.hpp"

namespace zero::daemon {

/// The flags of `zero exec` that give a run nothing beyond its level and its directory.
constexpr std::string_view harmless_flags =
    "model reasoning-effort system agent plan allow-silence untrusted-input no-stdin impersonal "
    "session-title tag deny deny-run disabled-tools enabled-tools protect max-turns max-tokens max-cost "
    "max-retries timeout";

/// What `serve-remote` lets a client do who has the token.
struct RemoteAccess {
  net::ListenAddress address;
  Path certificate;
  Path key;
  std::string token;
  size_t max_connections = 32;
  int64_t min_version = 1;

  std::vector<Path> directories;  ///< canonical, as is the next
  Path links;                     ///< where bundles are unpacked; empty if they are refused
  Level highest_level = Level::read;
  Strings more_flags;   ///< beside the harmless ones
  child::Flags forced;  ///< every remote run gets these

  enum class Mode { session, bundle };
  /// Answers a client's first frame. Returns nothing if it was refused.
  std::optional<Mode> admit(Channel& client) const;
  /// Gives the run its level and its directory, if it names none. What is not allowed is an Error with
  /// Exit::blocked.
  void confine(Run& run) const;
};

}  // namespace zero::daemon
