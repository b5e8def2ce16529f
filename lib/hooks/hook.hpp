#pragma once

#include <string>
#include <vector>

#include "base/duration.hpp"
#include "base/json.hpp"
#include "base/path.hpp"
#include "hooks/condition.hpp"
#include "hooks/events.hpp"
#include "hooks/matcher.hpp"

namespace zero::hooks {

enum class Scope { user, project, plugin, system };

constexpr std::string_view name_of(Scope scope) {
  return scope == Scope::user      ? "user"
         : scope == Scope::project ? "project"
         : scope == Scope::plugin  ? "plugin"
                                   : "system";
}

constexpr Duration default_timeout = 30s;

struct Hook {
  std::string id;
  EventKind event;
  Matcher matcher;
  Condition condition;
  Strings arguments;  ///< the program first
  Duration timeout = default_timeout;
  std::string name;
  std::string description;
  bool enabled = true;  ///< false also if its whole file is turned off

  Scope scope = Scope::user;
  Path own_directory;  ///< where a required hook runs, so that no workspace supplies its script
  bool trusted = true;
  bool shared_format = false;
  std::string pointer;  ///< to its entry in its file

  bool is_active() const { return enabled && trusted; }
};

using Hooks = std::vector<Hook>;

}  // namespace zero::hooks
