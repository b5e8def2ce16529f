#include "swarm/roster.hpp"

#include <nlohmann/json.hpp>

#include "base/enum_names.hpp"
#include "base/version.hpp"
#include "os/append_log.hpp"
#include "protocol/event_json.hpp"

namespace zero::swarm {
namespace {

constexpr int64_t roster_version = 1;
constexpr EnumNames<Member::State, 5> state_names{"pending", "running", "done", "failed", "handed-off"};

Member member_in(const Json& object) {
  return {.id = json::text(object, "id"),
          .team = json::text(object, "team"),
          .type = json::text(object, "agentType"),
          .task = json::text(object, "task"),
          .session = json::text(object, "sessionId"),
          .call_id = json::text(object, "callId"),
          .wants_worktree = json::flag(object, "wantsWorktree"),
          .worktree = json::text(object, "worktree"),
          .branch = json::text(object, "branch"),
          .state = state_names.parse(json::text(object, "state")).value_or(Member::State::failed),
          .exit = object.contains("exitCode")
                      ? std::optional(static_cast<Exit>(json::count(object, "exitCode")))
                      : std::nullopt,
          .reason = json::text(object, "reason"),
          .answer = json::text(object, "answer"),
          .tokens = json::count(object, "totalTokens"),
          .cost = cost_in(object),
          .is_collected = json::flag(object, "collected")};
}

}  // namespace

std::string_view name_of(Member::State state) {
  return state_names.of(state);
}

Json Member::to_json() const {
  Json object{{"id", id},
              {"team", team},
              {"agentType", type},
              {"task", task},
              {"sessionId", session},
              {"callId", call_id},
              {"state", name_of(state)},
              {"totalTokens", tokens},
              {"collected", is_collected},
              {"wantsWorktree", wants_worktree}};
  if (!worktree.empty()) object.update({{"worktree", worktree}, {"branch", branch}});
  if (exit) object.update({{"exitCode", static_cast<int>(*exit)}, {"answer", answer}});
  if (!reason.empty()) object["reason"] = reason;
  if (cost) object["costUsd"] = cost->dollars();
  return object;
}

/// Each line has the whole state of a member, and the last for each counts.
std::vector<Member> read_roster(const Path& swarm_directory) {
  std::vector<Member> members;
  os::LogReader lines(swarm_directory / "members.jsonl");
  while (const std::optional<std::string_view> line = lines.next()) {
    const Json object = json::parse_or_null(*line);
    refuse_if_newer(swarm_directory.native(), json::count(object, "version"), roster_version);
    Member member = member_in(object);
    if (member.id.empty()) continue;
    const auto known = std::ranges::find(members, member.id, &Member::id);
    (known == members.end() ? members.emplace_back() : *known) = std::move(member);
  }
  return members;
}

void record(const Path& swarm_directory, const Member& member) {
  Json line = member.to_json();
  line["version"] = roster_version;
  os::AppendLog log(swarm_directory / "members.jsonl");
  log.append(json::dump(line));
  log.sync();
}

std::string post(const Path& swarm_directory, const std::string& team, Mail mail) {
  const std::vector<Member> members = read_roster(swarm_directory);
  Strings names{lead_name};
  for (const Member& member : members) {
    if (!member.has_ended() && member.team == team) names.push_back(member.id);
  }
  if (mail.to == "all") {
    std::erase(names, mail.from);
    for (const std::string& name : names) {
      mail.to = name;
      Mailbox(swarm_directory, team, name).send(mail);
    }
    return names.empty() ? "Nobody else is at work." : concat("Sent to ", join(names, ", "), ".");
  }
  Mailbox(swarm_directory, team, mail.to).send(mail);
  const auto member = std::ranges::find(members, mail.to, &Member::id);
  if (member != members.end() && member->has_ended())
    return concat("Stored, but ", mail.to, " has ended (", name_of(member->state), "), and won't read it.");
  if (member != members.end() || mail.to == lead_name) return concat("Sent to ", mail.to, ".");
  return concat("Stored in the mailbox ", mail.to, ", which is no member's. At work are: ", join(names, ", "),
                ".");
}

}  // namespace zero::swarm
