#pragma once

#include <optional>
#include <string>

#include "base/path.hpp"
#include "grant/run_rule.hpp"
#include "protocol/level.hpp"
#include "protocol/refusal.hpp"
#include "protocol/tool.hpp"

namespace zero::tools {

struct PermissionRules {
  Level level = Level::read;
  Strings allow;                      ///< tool names, with *, that may run whatever the level
  Strings deny;                       ///< beats all else
  std::optional<Strings> only;        ///< every other tool is denied
  Level highest_level = Level::high;  ///< a tool that needs more runs only if `beyond_policy` names it too
  Strings beyond_policy;
  std::vector<grant::RunRule> granted;  ///< commands that the user has allowed, however destructive
  bool reaches_servers = false;         ///< commands are granted a host or a socket
};

/// The permission levels, as they bear on tool calls. Paths are the workspace's to judge, and what a
/// command really does is the sandbox's.
class Permissions : public Gate {
 public:
  /// `no_shell` says why commands can't be run here, if so.
  Permissions(PermissionRules rules, std::optional<Refusal> no_shell, Path workspace, Path home);

  bool offers(const ToolSpec& tool) const override;
  void admit(const ToolSpec& tool, const Json& arguments) const override;
  bool holds_to_reading(const ToolSpec& tool) const override;

  Level level() const { return rules_.level; }
  const std::optional<Refusal>& no_shell() const { return no_shell_; }
  /// Why the tool is not offered.
  std::optional<Refusal> refusal_of(const ToolSpec& tool) const;

 private:
  PermissionRules rules_;
  std::optional<Refusal> no_shell_;
  Path workspace_;
  Path home_;
};

constexpr std::string_view unsafe_flag = "--skip-permissions-unsafe";

}  // namespace zero::tools
