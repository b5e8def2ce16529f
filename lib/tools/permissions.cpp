#include "tools/permissions.hpp"

#include <algorithm>

#include "base/wildcard.hpp"
#include "shell/destructive.hpp"
#include "tools/builtin.hpp"

namespace zero::tools {
namespace {

bool names(const Strings& patterns, const ToolSpec& tool) {
  return matches_any(patterns, tool.name);
}

Level level_for(SideEffect effect) {
  switch (effect) {
    case SideEffect::write: return Level::low;
    case SideEffect::network:
    case SideEffect::unknown: return Level::medium;
    default: return Level::read;
  }
}

}  // namespace

Permissions::Permissions(PermissionRules rules, std::optional<Refusal> no_shell, Path workspace, Path home)
    : rules_(std::move(rules)),
      no_shell_(std::move(no_shell)),
      workspace_(std::move(workspace)),
      home_(std::move(home)) {}

bool Permissions::offers(const ToolSpec& tool) const {
  return !refusal_of(tool);
}

std::optional<Refusal> Permissions::refusal_of(const ToolSpec& tool) const {
  if (names(rules_.deny, tool) || (rules_.only && !names(*rules_.only, tool))) {
    return Refusal(Refusal::Cause::user_rule, concat("the user has ruled out ", tool.name));
  }
  if (reaches_shell(tool.name) && names(rules_.deny, {.name = "bash"}))
    return Refusal(Refusal::Cause::user_rule, concat("the user has ruled out bash, and so ", tool.name));
  if (tool.effect == SideEffect::shell && no_shell_) return no_shell_;
  const Level needed = level_for(tool.effect);
  if (needed > rules_.highest_level && !names(rules_.beyond_policy, tool))
    return Refusal(concat("this host's policy does not allow ", tool.name));
  if (needed <= rules_.level || names(rules_.allow, tool)) return std::nullopt;
  return Refusal(concat(tool.name, " is not allowed at the level ", name_of(rules_.level)), needed);
}

void Permissions::admit(const ToolSpec& tool, const Json& arguments) const {
  if (const std::optional<Refusal> refusal = refusal_of(tool)) throw Refusal(*refusal);
  if (tool.effect != SideEffect::shell || rules_.level == Level::high) return;
  const shell::ShellPaths places{workspace_, (workspace_ / directory_of_script(arguments)).lexically_normal(),
                                 home_};
  const std::string script = script_of(tool.name, arguments);
  const std::optional<std::string> reason = shell::destructive_reason(script, places);
  if (!reason || std::ranges::any_of(rules_.granted,
                                     [&](const grant::RunRule& rule) { return rule.matches_script(script); }))
    return;
  throw rules_.highest_level == Level::high ? Refusal(*reason, Level::high)
                                            : Refusal(*reason + ", which this host's policy does not allow");
}

/// A granted command is no exception: it gets a record of its own before it starts.
bool Permissions::holds_to_reading(const ToolSpec& tool) const {
  return tool.name == "bash" && rules_.level == Level::read && !rules_.reaches_servers;
}

}  // namespace zero::tools
