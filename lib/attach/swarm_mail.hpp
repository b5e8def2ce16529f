#pragma once

#include "attach/attachment.hpp"
#include "swarm/roster.hpp"

namespace zero::attach {

/// What the lead and the members of a swarm have alike: swarm_send, swarm_inbox, and news of unread mail.
class SwarmMail : public Attachment {
 public:
  SwarmMail(const RunContext& run, std::string name) : run_(run), name_(std::move(name)) {}

  std::vector<Tool> tools() override;
  void after_call(const std::string& id, const ToolSpec& tool, const Json& arguments,
                  ToolOutput& output) override;
  /// Mail that has come is read before an answer is accepted.
  std::optional<std::string> objection_to(std::string_view answer) override;

 protected:
  /// The swarm's. Throws an Error if the run has no session to keep it in.
  const Path& directory() const;
  swarm::Mailbox own_mailbox() const { return {directory(), team_, name_}; }
  /// It then counts as read.
  std::string take_own_mail();
  std::string team_in(const Json& arguments) const {
    return swarm::clean_name(json::text(arguments, "team"), team_);
  }
  /// Waits until `condition` holds, which may depend on files that others write. Returns whether it does.
  static bool poll_until(const std::function<bool()>& condition, os::Deadline deadline);
  static std::string line_for(const swarm::Member& member);

  RunContext run_;
  std::string name_;
  std::string team_ = swarm::default_team;
  Path directory_;  ///< empty until it is known, and with no session

 private:
  ToolOutput send(const Json& arguments) const;
  ToolOutput read_inbox(const Json& arguments) const;
  std::string take_mail(const swarm::Mailbox& mailbox) const;

  int64_t announced_ = 0;  ///< how many unread messages the model has been told of
};

}  // namespace zero::attach
