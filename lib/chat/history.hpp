#pragma once

#include "config/directories.hpp"
#include "os/clock.hpp"
#include "protocol/tokens.hpp"
#include "session/summary.hpp"

// The prompt keeps nothing of its own. All that it remembers is read from the sessions, which are masked.
namespace zero::chat {

struct Exchange {
  std::string message;
  std::string answer;
  std::string sent_at;
  int64_t before;  ///< the last record that came before it
};

/// How full the window is, and what has been spent.
struct UsageMeters {
  int64_t context = 0;
  int64_t tokens = 0;
  std::optional<Money> cost;

  void add(const Tokens& request, std::optional<Money> its_cost);
};

/// The exchanges that have not been rewound.
std::vector<Exchange> exchanges_of(const config::Directories& directories, const std::string& session);
UsageMeters meters_of(const config::Directories& directories, const std::string& session);
/// The user's own sessions in a workspace, newest first.
std::vector<session::Summary> recent_sessions(const config::Directories& directories, const Path& workspace);
/// The user's messages in those sessions up to a time, oldest first.
Strings earlier_messages(const config::Directories& directories, const Path& workspace, os::Time until);

}  // namespace zero::chat
