#pragma once

#include <set>

#include "attach/attachment.hpp"
#include "interactive/channel.hpp"
#include "interactive/grants.hpp"
#include "session/log.hpp"
#include "tools/processes.hpp"

namespace zero::interactive {

/// Asks the user about a call that only the level would refuse. Rules, hooks, the workspace's bounds and the
/// guard on secrets refuse as usual. It must be the last filter, so that what is shown is what runs.
class Approvals : public Gate, public CallFilter {
 public:
  Approvals(const attach::RunContext& run, tools::Processes& processes, Channel& channel)
      : run_(run), processes_(processes), channel_(channel), grants_(run.setup.directories) {}

  /// Adapts the tools of an unattended run to a run that has a user.
  void adapt(std::vector<Tool>& tools);
  /// Before any call, and after whatever else hears of changes to files. `log` may be null.
  void begin(session::Log* log);

  /// Asks about the call under way, or a part of it, whatever the level. Throws a Refusal unless it is
  /// allowed.
  void confirm(const std::string& reason, const Json& arguments);

  bool offers(const ToolSpec& tool) const override;
  void admit(const ToolSpec& tool, const Json& arguments) const override;
  void before_call(const std::string& id, const ToolSpec& tool, Json& arguments) override;

 private:
  /// What an answer of "this session" or "always" would allow.
  struct Scope {
    std::string key;
    std::string words;
  };

  std::optional<Refusal> lack_of(const ToolSpec& tool, const Json& arguments) const;
  void review_command(const Json& arguments, const std::optional<Refusal>& destructive);
  void review_changes(const std::vector<const tools::FileChange*>& files);
  void require(const Refusal& lack, const Scope& scope, Json shown);
  Json ask(std::string_view type, Json request, const std::string& grant);
  void let_commands_ask(Tool& bash);

  attach::RunContext run_;
  tools::Processes& processes_;
  Channel& channel_;
  Grants grants_;
  session::Log* log_ = nullptr;
  std::set<std::string> session_grants_;

  // Of the call under way.
  std::string call_id_;
  ToolSpec tool_;
  std::optional<Refusal> lack_to_write_;
  std::optional<Level> raised_level_;
};

}  // namespace zero::interactive
