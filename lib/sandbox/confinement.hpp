#pragma once

#include <optional>

#include "os/process.hpp"
#include "os/terminal.hpp"
#include "sandbox/carving.hpp"
#include "sandbox/channel.hpp"
#include "sandbox/filter.hpp"
#include "sandbox/namespaces.hpp"

namespace zero::sandbox {

/// The strongest means that this host allows, built once so that a command only has to step in.
class Confinement {
 public:
  /// Throws if there are none.
  Confinement(Level level, const Layout& layout);

  /// Gives `command` the hooks that confine it.
  os::Command confine(os::Command command);
  /// The same for one whose processes are no orphans for as long as it runs.
  os::Command confine_lasting(os::Command command);
  /// One that commands may also open by name, as /dev/stderr does.
  os::Terminal new_terminal();
  /// Call after each command: it returns once none of its processes is left.
  void end_leftovers(Leftovers which) const;

  const std::string& why_no_namespaces() const { return why_no_namespaces_; }
  const Strings& warnings() const { return warnings_; }

 private:
  void use_namespaces(Level level, const Layout& layout);
  void use_landlock_alone(const Layout& layout);
  void hook_into_namespaces(os::Command& command) const;
  void hook_under_supervisor(os::Command& command);

  std::optional<Namespaces> namespaces_;
  std::optional<Ruleset> view_ruleset_;
  std::optional<Carving> carving_;  ///< in place of those two
  std::optional<Filter> filter_;
  std::optional<Channel> to_supervisor_;  ///< exists only in a keeper and its child
  bool keep_reading_;
  std::string why_no_namespaces_;
  Strings warnings_;
};

}  // namespace zero::sandbox
