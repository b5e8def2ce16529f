#pragma once

#include <optional>

#include "base/error.hpp"
#include "base/json.hpp"
#include "protocol/tokens.hpp"
#include "swarm/mailbox.hpp"

// A swarm's state is in its lead's session, where no agent can write. Only the lead changes the roster.
namespace zero::swarm {

struct Member {
  enum class State { pending, running, done, failed, handed_off };

  std::string id;  ///< TYPE-N, which is also its task's
  std::string team;
  std::string type;
  std::string task;
  std::string session;
  std::string call_id;  ///< of the lead's call that made it
  bool wants_worktree = false;
  std::string worktree;  ///< its workspace, once that is made
  std::string branch;

  State state = State::pending;
  std::optional<Exit> exit;
  std::string reason;
  std::string answer;
  int64_t tokens = 0;
  std::optional<Money> cost;
  bool is_collected = false;  ///< the lead has been given its result

  bool has_ended() const { return state != State::pending && state != State::running; }
  Json to_json() const;
};

std::string_view name_of(Member::State state);

inline Path directory_in(const Path& session_directory) {
  return session_directory / "swarm";
}

/// In the order in which they were spawned.
std::vector<Member> read_roster(const Path& swarm_directory);
/// It is on disk when this returns.
void record(const Path& swarm_directory, const Member& member);

/// Sends to one mailbox or, if `mail.to` is "all", to the team's other live members and the lead. Returns a
/// sentence for the sender.
std::string post(const Path& swarm_directory, const std::string& team, Mail mail);

}  // namespace zero::swarm
